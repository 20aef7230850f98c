"""Sorting a platform's download by student."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from parlour import ParlourError
from parlour.messages.accounts import Student
from parlour_course.class_lists.roster import read_roster
from parlour_course.platforms.downloads import read_download
from tests.support.class_lists import CASES, accounts_of, needs_cases

PARIS = ZoneInfo("Europe/Paris")
STUDENTS = {
    "Ann Lee": Student(name="Ann Lee", id="0073", github="lee", participants=("4411",)),
    "Bo Wu": Student(name="Bo Wu", platform_id="5101", username="wu"),
    "Bo Wu 2": Student(name="Bo Wu", aliases=("5102", "bo-w")),
    "Cy Ode": Student(name="Cy Ode", id="5109", email="cy@x.example"),
}
OWL = {"Team Owl": ["Ilona Varga", "Tam Obi"]}


def case(name, class_list, teams=None):
    students = accounts_of(read_roster(CASES / "gradebooks" / class_list))
    return read_download(CASES / "downloads" / name, students, teams or {}, PARIS)


def owned(download):
    return [(one.owner, *sorted(one.files)) for one in download.hand_ins]


@pytest.fixture
def read(tmp_path):
    def read(files, teams=None):
        for name in files:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(files[name] if isinstance(files, dict) else "")
        return read_download(tmp_path, STUDENTS, teams or {}, PARIS)

    return read


@needs_cases
@pytest.mark.parametrize(
    ("name", "class_list", "expected"),
    [
        (
            "canvas-numbered-files.zip",
            "canvas-class.csv",
            [("Ilona Varga", "bot.py", "layer-1.npy", "layer-2.npy")],
        ),
        ("moodle-zip-and-report.zip", "moodle-en.csv", [("Ilona Varga", "bot.py")]),
        (
            "blackboard-underscore.zip",
            "blackboard.xls",
            [("Ilona Varga", "bot.py"), ("Tam Obi", "bot.py")],
        ),
        (
            "blackboard-two-attempts.zip",
            "blackboard.xls",
            [("Pál Varga", "draft.py"), ("Pál Varga", "mybot.py")],
        ),
        ("brightspace.zip", "brightspace.csv", [("Ilona Varga", "bot.py")]),
    ],
)
def test_each_sample_download_goes_to_its_owners(name, class_list, expected):
    download = case(name, class_list)
    assert (owned(download), download.problems) == (expected, [])


@needs_cases
def test_a_hand_in_has_the_platforms_time_and_never_the_zips():
    def time(*names):
        return case(*names).hand_ins[-1].time

    sent = datetime(2027, 3, 19, 15, 55, tzinfo=UTC)
    assert time("brightspace.zip", "brightspace.csv") == sent
    assert time("blackboard-two-attempts.zip", "blackboard.xls") == sent.replace(second=1)
    assert time("canvas-numbered-files.zip", "canvas-class.csv") is None


@needs_cases
@pytest.mark.parametrize(
    ("name", "class_list", "groups"),
    [("canvas-group.zip", "canvas-class.csv", 1), ("moodle-groups.zip", "moodle-en.csv", 2)],
)
def test_a_groups_work_goes_to_its_team_or_is_listed(name, class_list, groups):
    alone = case(name, class_list)
    assert (alone.hand_ins, len(alone.problems)) == ([], groups)
    assert all("set the teams first" in problem for problem in alone.problems)
    teamed = case(name, class_list, OWL)
    assert (owned(teamed), len(teamed.problems)) == ([("Ilona Varga", "bot.py")], groups - 1)


def test_a_download_is_sorted_by_student_whichever_platform_made_it(read):
    download = read(
        [
            "Ann Lee_4411_assignsubmission_file_/bot.py",
            "Ann Lee_4411_assignsubmission_onlinetext/onlinetext.html",
            "wubo_LATE_5101_77_bot-1.py",
            "wubo_LATE_5101_78_plan.py",
            "week-3-bo-w/src/bot.py",
            "odecy_9_9_a.zip.py",
            "Bo Wu_9_assignsubmission_file/bot.py",
            "nobody.py",
        ]
    )
    assert sorted(owned(download)) == [
        ("Ann Lee", "bot.py"),
        ("Bo Wu", "bot.py", "plan.py"),
        ("Bo Wu 2", "src/bot.py"),
        ("Cy Ode", "a.zip.py"),
    ]
    assert [one.owner for one in download.hand_ins if one.is_late] == ["Bo Wu"]
    assert download.problems[0] == "Bo Wu_9 may be from Bo Wu or Bo Wu 2"
    assert download.problems[1].startswith("nobody.py matches no present student")


@pytest.mark.parametrize(
    ("names", "owners"),
    [
        (["bot-jin-lee/bot.py"], []),
        (["bot-jin-lee/bot.py", "bot-bo-w/bot.py"], ["Bo Wu 2"]),
        (["bot-jin-lee/bot.py", "bot-lee/bot.py"], ["Ann Lee"]),
        (["my-bot-lee/bot.py", "my-bot-bo-w/bot.py"], ["Bo Wu 2", "Ann Lee"]),
        (["my-bot-submissions/my-bot-lee/bot.py"], ["Ann Lee"]),
        (["jin-lee.py", "cy_ode.py"], ["Cy Ode"]),
        (["jin-lee.py", "nobody.py"], []),
        (["Bo Wu.py"], []),
        (["Bot_li_wu_attempt_2027-03-19-16-55-01_bot.py"], []),
        (["leejin_5109_1_bot.py"], []),
        (["wubo_9999_1_bot.py", "wubo_5102_2_bot.py"], []),
        (["Participant_4411_assignsubmission_file/bot.py"], ["Ann Lee"]),
        (["Ann Lee_1_assignsubmission_file/a.py", "Ann Lee_2_assignsubmission_file/b.py"], []),
        (["wubo_5101_text.html"], []),
    ],
)
def test_only_a_whole_id_or_name_gives_a_file_its_owner(read, names, owners):
    download = read(names)
    assert [one.owner for one in download.hand_ins] == owners
    assert bool(download.problems) == (len(owners) < len(names))


def test_blackboards_receipt_names_the_user(read):
    attempt = "Final_bot_wu_attempt_2027-03-19-16-55-01"
    download = read({f"{attempt}.txt": "Name: Bo Wu (wu)\n", f"{attempt}_bot.py": ""})
    assert owned(download) == [("Bo Wu", "bot.py")]


def test_canvases_number_comes_off_a_file_only_where_the_bot_needs_that(read):
    code = "load('net.npy'); load('book-2.txt')"
    files = {"bot-3.py": code, "net-1.npy": "", "book-2.txt": "", "layer-1.bin": ""}
    download = read({f"wubo_5101_9_{name}": text for name, text in files.items()})
    assert owned(download) == [("Bo Wu", "book-2.txt", "bot.py", "layer-1.bin", "net.npy")]
    assert len(download.notes) == 2


def test_a_canvas_groups_name_may_end_in_a_number(read):
    download = read(["team_1_LATE_5101_9_2_bot.py"], {"Team 1": ["Cy Ode", "Bo Wu"]})
    assert (owned(download), download.hand_ins[0].is_late) == ([("Bo Wu", "2_bot.py")], True)


def test_moodles_copy_for_each_member_is_one_hand_in(read):
    names = ["Owl-Ann Lee_1_assignsubmission_file/a.py", "Owl-Cy Ode_2_assignsubmission_file/a.py"]
    assert owned(read(names, {"Owl": ["Ann Lee", "Cy Ode"]})) == [("Ann Lee", "a.py")]


def test_brightspaces_attempts_are_in_the_order_of_their_times(read):
    times = ["Apr 1, 2027 1205 AM", "Mar 19, 2027 1005 AM", "19 March, 2027 455 PM"]
    download = read([f"5-9 - Ann Lee - {time} - my - bot.py" for time in times])
    assert [f"{one.time:%d %H:%M}" for one in download.hand_ins] == [
        "19 10:05",
        "19 16:55",
        "01 00:05",
    ]
    assert owned(download) == [("Ann Lee", "my - bot.py")] * 3


GRADESCOPE = {
    "export/submission_metadata.yml": """
submission_1:
  :submitters:
  - {":name": A. Lee, ":sid": 0073}
  - :name: Cy Ode
    :sid:
    :email: cy@x.example
  :created_at: 2027-03-19 16:55:01.123456000 -07:00
  :results: !ruby/hash:Results {score: 1}
submission_2:
  :submitters:
  - :name: Bo Wu
    :sid: '5102'
  :created_at: 2027-03-19 16:55:01.000000000 Z
""",
    "export/submission_1/bot.py": "",
    "export/submission_2/src/bot.py": "",
}


def test_gradescopes_export_gives_its_times_and_groups(read):
    download = read(GRADESCOPE, {"Owl": ["Cy Ode", "Ann Lee"]})
    assert owned(download) == [("Ann Lee", "bot.py"), ("Bo Wu 2", "src/bot.py")]
    assert [one.time.astimezone(UTC).hour for one in download.hand_ins] == [23, 16]
    [problem] = read(GRADESCOPE).problems
    assert "Ann Lee and Cy Ode, who are not one team; set the teams first" in problem


@pytest.mark.parametrize("text", ["", "a: [", "- 1", "[" * 5000], ids=len)
def test_metadata_that_cannot_be_read_is_refused(read, text):
    with pytest.raises(ParlourError, match="cannot be read"):
        read({"submission_metadata.yml": text})


def test_one_students_link_stops_nobody_else(read, tmp_path):
    (tmp_path / "Ann Lee.py").symlink_to("Cy Ode.py")
    download = read(["Cy Ode.py"])
    assert owned(download) == [("Cy Ode", "Cy Ode.py")]
    assert download.problems == ["Ann Lee.py: it is a link, and not a file"]
