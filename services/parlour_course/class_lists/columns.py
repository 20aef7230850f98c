"""What the headings of a class list mean, and which platform wrote them."""

import re
import unicodedata
from enum import Enum
from typing import Final

from parlour.messages.accounts import Student
from parlour_course.class_lists.identity import participant_number
from parlour_course.class_lists.names import given_first
from parlour_course.class_lists.sheet import Row, plain

# Headings, as `plain` spells them. "Name" is the family name beside a given one.
_GIVEN: Final = (
    "firstname firstnames givenname givennames forename first prenom prenoms prenomusuel "
    "vorname nombre"
)
_FAMILY: Final = (
    "lastname familyname surname last nomusuel nomdusage nomdefamille nompatronymique "
    "nomdenaissance nachname apellido apellidos name nom"
)
_WHOLE: Final = (
    "fullname studentname playername nomcomplet nomprenom nometprenom prenomnom "
    "vollstandigername nombrecompleto name names "
    "nom nombre student students pupil pupils eleve etudiant player players"
)
_ID: Final = (
    "sisuserid orgdefinedid idnumber studentid studentnumber studentno sid netudiant noetudiant "
    "numetudiant numeroetudiant numerodetudiant ndetudiant codeetudiant numerodidentification "
    "matricule matrikelnummer idnummer numerodeid"
)
_EMAIL: Final = (
    "emailaddress email mail courriel adressedecourriel adresseemail adressemail mel "
    "adresseelectronique emailadresse direcciondecorreo correoelectronico correo"
)
_SECTION: Final = (
    "section sections group groups groupe groupes groupetd gruppe gruppen grupo grupos"
)
_USERNAME: Final = (
    "username login loginid sisloginid nomdutilisateur anmeldename benutzername nombredeusuario"
)
_IDENTIFIER: Final = "identifier rosteridentifier identifiant identificador"
MOODLE_MOST: Final = "maximumgrade notemaximale bestwertung calificacionmaxima"
MOODLE_SCALE: Final = "scale bareme skala escala"
MOODLE_EXPORTED: Final = (
    "lastdownloadedfromthiscourse derniertelechargementdepuiscecours "
    "zuletztausdiesemkursgeladen ultimadescargadeestecurso"
)

_ADDRESS: Final = re.compile(r"[^@\s,;]+@[^@\s,;]+")
_CONTROL: Final = re.compile(r"\x1b\[[\d;]*m|[\0-\x1f\x7f-\x9f]")
_NO_ID: Final = re.compile(r"[\W_0]*|#?n/a|none|null|tb[ad]", re.IGNORECASE)


class Platform(Enum):
    CANVAS = "Canvas"
    MOODLE_WORKSHEET = "Moodle's worksheet"
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    OTHER = "a spreadsheet"


class Columns:
    """The numbers of the columns that hold each of a student's details, the likeliest first."""

    def __init__(self, cells: list[str], column: str | None = None) -> None:
        self.headings = [plain(cell) for cell in cells]
        self.platform = self._platform(cells)
        given, family = self.every(_GIVEN)[:1], self.every(_FAMILY)
        self.families = family if given and not column else []
        self.name = given if self.families else (self.every(_WHOLE) or given or family)[:1]
        self.id, self.platform_id = self.every(_ID), self.every("canvasuserid")
        self.email, self.section = self.every(_EMAIL), self.every(_SECTION)
        self.username, self.github = self.every(_USERNAME), self.every("githubusername github")
        self.identifier = self.every(_IDENTIFIER)
        if self.platform_id:  # in Canvas's export of groups, this is the registrar's id
            self.id += self.every("userid")
        if self.platform is Platform.MOODLE_WORKSHEET:
            self.identifier = [0]
        elif self.platform is Platform.CANVAS or self.id:
            self.platform_id += self.every("id")
        else:
            self.id = self.every("id")
        if column:
            self.name = self.every(plain(column))
        others = self.email + self.username + self.github + self.identifier
        self.is_header = bool(self.name or (not column and (others or self.every("orgdefinedid"))))

    def every(self, names: str) -> list[int]:
        """Return the columns that have these headings, which spaces separate."""
        return [self.headings.index(name) for name in names.split() if name in self.headings]

    @property
    def identifying(self) -> list[int]:
        """The columns that say who a student is."""
        ids = self.id + self.platform_id + self.email + self.username + self.github
        return sorted({*self.name, *self.families, *ids, *self.identifier})

    def _platform(self, cells: list[str]) -> Platform:
        if self.headings[:2] == ["student", "id"] or self.headings[1:3] == ["firstname", "id"]:
            has_assignment = any(re.search(r" \(\d+\)$", cell) for cell in cells)
            if self.every("sisuserid sisloginid currentscore") or (
                has_assignment and self.every("section")
            ):
                return Platform.CANVAS
        if self.every("endoflineindicator orgdefinedid"):
            return Platform.BRIGHTSPACE
        if 0 in self.every(f"{_IDENTIFIER} id") and self.every(f"{MOODLE_MOST} {MOODLE_SCALE}"):
            return Platform.MOODLE_WORKSHEET
        if self.every(MOODLE_EXPORTED):
            return Platform.MOODLE
        if self.every(_USERNAME) and (
            self.every("lastaccess") or any(re.search(r"\|\s*\d+\s*$", cell) for cell in cells)
        ):
            return Platform.BLACKBOARD
        return Platform.OTHER

    def student(self, row: Row) -> Student:
        def first(columns: list[int]) -> str:
            return next(filter(None, map(row.cell, columns)), "")

        def first_id(columns: list[int]) -> str:
            texts = (row.cell(column).removeprefix("#") for column in columns)  # as in Brightspace
            return next((text for text in texts if not _NO_ID.fullmatch(text)), "")

        name = first(self.name)
        name = f"{name} {first(self.families)}" if self.families else given_first(name)
        name = unicodedata.normalize("NFC", " ".join(_CONTROL.sub(" ", name).split()))
        number, identifier = first_id(self.id), first_id(self.identifier)
        username = first_id(self.username)
        addresses = (text for text in (name, username, identifier) if _ADDRESS.fullmatch(text))
        email = first_id(self.email) or next(addresses, "")
        participant = participant_number(identifier) or participant_number(number)
        if not participant and self.platform is Platform.MOODLE_WORKSHEET:
            participant = "".join(re.findall(r"\d+$", identifier))
        return Student(
            name="" if _ADDRESS.fullmatch(name) else name,
            id="" if participant_number(number) else _plain_number(number),
            email=email,
            section=first(self.section),
            platform_id=_plain_number(first_id(self.platform_id)),
            username=username,
            github=first_id(self.github),
            participants=(participant,) if participant else (),
            aliases=() if participant or identifier in ("", email) else (identifier,),
        )


def _plain_number(text: str) -> str:
    """Undo a spreadsheet's formatting of an id as a number, as in `1,234.0`."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text):  # its last digits are lost
        return ""
    return re.sub(r"(?<=\d)([.,]00?$|[\s,.'’](?=\d{3}\b))", "", text)
