"""A teacher's course. It is a library that the services and the commands call.

class_lists/   reads a class list, and matches each student with an account
hand_ins/      takes students' bots and keeps their versions. `taking.py` refuses what comes after
               the deadline, `outcomes.py` stores what came of trials and games, and
               `held_version.py` says which version counts
marks/         turns standings into marks, in `marking.py`
platforms/     reads a platform's download of hand-ins, and fills in its gradebook
ladder.py      rates the active versions by playing them against each other
requests.py    answers the requests about assignments, hand-ins, logs and the ladder

A rule about when work counts belongs in `hand_ins/`, and a rule about what it is worth in `marks/`.
For a late penalty, `taking.py` would accept late work, `held_version.py` would work out the
penalty, and `marking.py` would subtract it. Its setting would join `Assignment` in
`parlour.messages.submissions`, since all that travels between processes is defined there.
"""
