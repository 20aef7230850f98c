"""Reading teams from a class list or a platform's groups."""

import pytest

from parlour import ParlourError
from parlour.messages.accounts import Student
from parlour_course.class_lists.teams import read_teams

STUDENTS = {
    "ann": Student(name="Ann Lee", id="3001", platform_id="71", username="al", github="a-l"),
    "bo": Student(name="Bo Wu", id="3002", platform_id="72", username="bw", github="b-w"),
    "bo2": Student(name="Bo Wu", id="3003", email="bo2@x.example"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, column=None):
        (tmp_path / "teams.csv").write_text(text)
        return read_teams(tmp_path / "teams.csv", STUDENTS, column)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "Name;Student ID;Team\nAnn Lee;03001;Owl\nBo Wu;3002;owl \nBo Wu;3003;\n",
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Lee, Ann",71,3001,al,A,Owl,9,\n"Wu, Bo",72,3002,bw,A,Owl,9,\n',
        "Grouping,Group,First name,Last name,ID number\n"
        "Bots,Owl,Ann,Lee,3001\nBots,Owl,Bo,Wu,3002\nBots,No group,Bo,Wu,3003\n",
        "Group Code,User Name,Student Id,First Name,Last Name\nOwl,al,,Ann,Lee\nOwl,bw,,Bo,Wu\n",
        "identifier,github_username,github_id,name,group_name\n,a-l,1,,Owl\n,b-w,2,,Owl\n",
    ],
)
def test_each_platforms_groups_are_read(read, text):
    teams, notes = read(text)
    assert (teams, notes[-1]) == ({"Owl": ["ann", "bo"]}, "These are in no team: bo2")


def test_an_unclear_column_must_be_named(read):
    text = "Name,Group,Team\nAnn Lee,Monday,Owl\n"
    with pytest.raises(ParlourError, match="--column among 'Name', 'Group', 'Team'"):
        read(text)
    assert read(text, "team")[0] == {"Owl": ["ann"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Team\nCy Ode,Owl\n", "line 2, Cy Ode, is no student"),
        ("Name,Team\nBo Wu,Owl\n", "line 2, Bo Wu, may be bo or bo2"),
        ("Username,Team\nal,Owl\nal,Fox\n", "lines 2 and 3 put al in two teams"),
        ("Name,Team\nAnn Lee,Owl\nAnn Lee,Fox\n", "line 2, Ann Lee, and another line"),
        ("Name,Team\nAnn Lee,\n", "names no team"),
        ("Ann Lee\n", "no row of headings"),
    ],
)
def test_a_row_that_is_unclear_is_refused(read, text, cause):
    with pytest.raises(ParlourError, match=cause):
        read(text)
