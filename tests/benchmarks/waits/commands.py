"""Every command that ends by itself. The steps of a function depend on those before them."""

import json

from tests.benchmarks.waits.inputs import store_records, student_names
from tests.support.shell import wait_for

NOT_TIMED = ("bot run", "serve", "table watch", "compose up", "compose down")
"""These last until they are stopped or a table ends, or they wait on Docker."""
ONE_HAND = "--game dominoes --option deals=1"


def alone(run):
    """What a student or a researcher does with no hall."""
    run("--help")
    run("demo dominoes")
    run("bot new new.py")
    run("bot check bot.py --game dominoes --sandbox")
    run("bot mark bot.py hw.toml")
    run("play dominoes --option deals=1 --games {games} --bot bot.py")
    run("play tarot --option deals=1 --games {games}")
    run("play dominoes --bot crash.py", status=None)
    run("bot debug crash.py", status=None)
    run(f"compare bot.py heuristic {ONE_HAND} --deals {{games}}")
    run(f"compare bot.py heuristic {ONE_HAND} --deals {{games}} --sandbox")
    run("exploit heuristic --game holdem --deals 20")
    run("verify games.jsonl")
    run("replay games.jsonl --game {records}")
    run("replay games.jsonl --game {records} --html game.html")
    run("review games.jsonl --game {records} --seat 0")
    run("poker export hands.jsonl -o hands.phhs")
    run("poker export hands.jsonl --game {records}")
    run("poker equity AhKh QsQd")
    run("poker eval Ks 4h 4d Kc 4s")
    run("poker range QQ+,AKs")
    run("tarot score --contract garde --points 49 --oudlers 2")
    run("game new kuhn")
    run("game check dominoes")
    run("sandbox check")


def marking_alone(run):
    """What a teacher does with no hall."""
    mark = "mark hw.toml download.zip --gradebook class.csv --pages feedback"
    run(mark)
    run(mark, note="again")
    run("autograder hw.toml --out autograder.zip")
    run("tournament run cup.toml")
    run("tournament standings cup --html cup.html --games-csv cup.csv")
    run("tournament rerun cup.toml s0 --reason appeal")


def setting_up(run, hall, size):
    run("account add --from class.csv --dry-run")
    run("account add --from class.csv --out credentials.csv")
    run("account add --from class.csv --out credentials.csv", note="again")
    store_records(hall, student_names(size.students), size)
    run("account list --students")
    run("account correct s5 'New Name'")
    run("account resume {student}")
    run("course list")
    run("course staff assistant assistant")
    run("course change --names")
    run("course leave {student}")
    run("course join {student}")
    run("privacy --results open")
    run("submissions terms hw.toml --deadline 2099-03-20")
    run("submissions import download.zip --dry-run")
    run("submissions import download.zip")
    run("submissions import download.zip", note="again")
    run("submit bot.py --student {student}")
    run("submissions list")
    run("submissions list --student {student}")
    run("submissions assignments")
    run("submissions activate 1 --student {student}")
    run("submissions download 1 --student {student} --out version.zip")
    run("submissions log --student {student}")
    run("submissions extend {student} 2099-03-27")
    run("submissions time {student} 1 on-time")
    run("submissions withdraw {student} 2")
    run("submissions override s2 excused --reason ill")
    run("submissions history")
    run("submissions alike")
    run("submissions ladder")


def marking(run):
    run("tournament run hw.toml --stack")
    run("tournament run hw.toml --stack", note="again")
    run.values["tournament"] = json.loads(run("tournament status hw --stack --json"))["id"]
    run("tournament standings hw --stack --html hw.html")
    run("tournament standings hw --stack --games-csv games.csv")
    run("tournament grades hw --stack")
    run("tournament grades hw --stack --gradebook class.csv --out marked.csv --publish")
    run("tournament grades hw --stack --pages pages")
    run("tournament rerun hw {student} --stack --version 1 --reason appeal")
    run("tournament void hw {tournament}-1-1 --stack --reason fault")
    run.shell.start("tournament", "run", "long.toml", "--stack")
    wait_for(lambda: run.shell.run("tournament", "status", "long", status=None).returncode == 0)
    run("tournament pause long --stack")
    run("tournament start long --stack")
    run("tournament cancel long --stack")
    run.shell.end_background()


def playing(run):
    """What a club and its operator do."""
    run("login {url}")
    run("account password --url {url}")
    run("logout")
    run("web")
    run("status")
    run("doctor", status=None)
    run("logs")
    run("leaderboard dominoes")
    run("records list")
    run("records list --player {student}")
    run("records list --ejected")
    run("records export --player {student}")
    run("records export")
    run("replay {last}")
    run("play dominoes --option deals=1 --games {games} --stack")
    create = "table create dominoes --option deals=1 --json"
    run.values["table"] = json.loads(run(f"{create} --reserve {{student}}"))["id"]
    run("table list")
    run("table show {table}")
    run("table invite {table} {other}")
    run("table boot {table} {student}")
    run("table start {table}")
    run.values["table"] = json.loads(run.shell.run(*create.split()).stdout)["id"]
    run("table close {table}")


def ending_the_term(run):
    run("submissions terms extra.toml")
    run("submissions teams --from class.csv --column Pair --assignment extra")
    run("submissions remove extra")
    run("account reset {student}")
    run("account remove s3")
    run("account erase s4", typed="y\n")
    run("course export main exported")
    run("backup hall.backup")
    run("down")
    run("restore hall.backup --replace")
    run("up", note="after the restore")
    run("course archive main")
    run("course add spring")
    run("course erase main", typed="y\n")
