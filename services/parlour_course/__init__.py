"""A teacher's courses. This is a library that the services and the commands call.

courses/       a course's students and staff, and who may do what
assignments/   an assignment's terms, its teams, its published marks and its history
class_lists/   reads a class list, and matches each student with an account
hand_ins/      takes students' bots and keeps their versions. `counting.py` says which version
               counts, and with what penalty
marks/         plans which bot plays which deals, turns results into marks, and applies penalties
               and overrides
platforms/     reads a platform's download of hand-ins, and fills in its gradebook
requests/      answers the requests about all of these
audience.py    says which of a course's games an account may see, and under which names
measured_games.py  fetches one game of a marking, for those who may see it
ladder.py      rates the active versions by playing them against each other
erasing.py     takes a person, or a whole course, out of all this
migration.py   turns format 2's terms and hand-ins into a course

All that travels between processes is defined in `parlour.messages`: see `courses`, `submissions`
and `marks` there.
"""
