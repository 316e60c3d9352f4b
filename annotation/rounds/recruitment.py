"""How a round's coders arrive from a recruitment service, and how they are handed back. See `Round.recruitment`."""

import re
from dataclasses import asdict, dataclass, fields
from typing import Any, Self
from urllib.parse import quote, urlsplit

from foundation.errors import InputError

MAX_CODE_LENGTH = 200
MAX_ADDRESS_LENGTH = 2000
PARAMETER = re.compile(r"[\w-]{1,40}", re.ASCII)
PARTICIPANT_ID = re.compile(r"[\w.@+-]{1,100}")
ID_PLACEHOLDER = "{id}"  # in a redirect address: the participant id
CODE_PLACEHOLDER = "{code}"  # in a redirect address: the code that goes with it
OWN_PARAMETERS = ("invitation", "resume")


@dataclass(frozen=True)
class Service:
    title: str
    parameter: str = ""  # the usual name of the id in the link
    placeholder: str = ""  # what the service replaces by the id. Connect appends the parameter by itself


SERVICES = {
    "none": Service("None"),
    "prolific": Service("Prolific", "PROLIFIC_PID", "{{%PROLIFIC_PID%}}"),
    "sona": Service("SONA", "id", "%SURVEY_CODE%"),
    "connect": Service("CloudResearch Connect", "participantId"),
    "other": Service("Another service", "id", "PARTICIPANT_ID"),
}


@dataclass(frozen=True)
class Recruitment:
    service: str = "none"
    id_parameter: str = ""  # if not the service's usual one
    completion_code: str = ""
    completion_url: str = ""
    # For coders who cannot finish: playback fails, the round closes, or they are excluded.
    incomplete_code: str = ""
    incomplete_url: str = ""

    @classmethod
    def checked(cls, settings: dict[str, Any]) -> Self:
        """From a researcher's input. What is stored is read with `Recruitment(**round.recruitment)`."""
        names = [field.name for field in fields(cls)]
        if not all(name in names and isinstance(value, str) for name, value in settings.items()):
            raise InputError(f"Recruitment takes these, as text: {', '.join(names)}.")
        recruitment = cls(**{name: value.strip() for name, value in settings.items()})
        recruitment._check()
        return recruitment

    def to_json(self) -> dict[str, str]:
        return asdict(self)

    @property
    def parameter(self) -> str:
        """The name under which a link carries the participant id. Empty where no id is taken."""
        return "" if self.service == "none" else self.id_parameter or SERVICES[self.service].parameter

    def link_to_paste(self, coding_link: str) -> str:
        """The study's address as the service wants it."""
        placeholder = SERVICES[self.service].placeholder
        return f"{coding_link}?{self.parameter}={placeholder}" if placeholder else coding_link

    def hand_back(self, participant_id: str, *, complete: bool) -> dict[str, str]:
        """The code to show and the address to go to. Either may be empty."""
        code = self.completion_code if complete else self.incomplete_code
        address = self.completion_url if complete else self.incomplete_url
        if self.service == "prolific" and code and not address:
            address = f"https://app.prolific.com/submissions/complete?cc={CODE_PLACEHOLDER}"
        if self.service == "sona":  # its completion address is handed out with XXXX in place of the id
            address = re.sub(r"(?<=survey_code=)X*(?=&|$)", ID_PLACEHOLDER, address)
        for placeholder, value in ((ID_PLACEHOLDER, participant_id), (CODE_PLACEHOLDER, code)):
            address = address.replace(placeholder, quote(value, safe=""))
        return {"code": code, "url": address}

    def is_id(self, text: str) -> bool:
        """False for an empty id, and for a placeholder that the service did not replace."""
        return bool(PARTICIPANT_ID.fullmatch(text)) and text != SERVICES[self.service].placeholder

    def _check(self) -> None:
        if self.service not in SERVICES:
            raise InputError(f"The recruitment service must be one of: {', '.join(SERVICES)}.")
        if self.id_parameter and (not PARAMETER.fullmatch(self.id_parameter) or self.id_parameter in OWN_PARAMETERS):
            raise InputError("Name the id parameter with letters, digits, - or _, and not “invitation” or “resume”.")
        for code, address in ((self.completion_code, self.completion_url), (self.incomplete_code, self.incomplete_url)):
            if len(code) > MAX_CODE_LENGTH or not code.isprintable():
                raise InputError(f"A code must be one line of at most {MAX_CODE_LENGTH} characters.")
            if address:
                self._check_address(address, code)

    def _check_address(self, address: str, code: str) -> None:
        try:
            parts = urlsplit(address)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "{" in parts.netloc:
            raise InputError("A redirect address must start with https:// or http://, followed by the site's name.")
        if len(address) > MAX_ADDRESS_LENGTH or " " in address or not address.isprintable():
            raise InputError(f"A redirect address must have at most {MAX_ADDRESS_LENGTH:,} characters, and no spaces.")
        if unknown := set(re.findall(r"\{[^{}]*\}", address)) - {ID_PLACEHOLDER, CODE_PLACEHOLDER}:
            raise InputError(f"A redirect address can hold {{id}} and {{code}}, but not {min(unknown)}.")
        if ID_PLACEHOLDER in address and not self.parameter:
            raise InputError("The redirect address holds {id}. Choose a recruitment service, so that there is an id.")
        if CODE_PLACEHOLDER in address and not code:
            raise InputError("The redirect address holds {code}. Enter the code that goes with it.")
        takes_id = ID_PLACEHOLDER in address or re.search(r"survey_code=X*(&|$)", address)
        if self.service == "sona" and "webstudy_credit" in address and not takes_id:
            raise InputError("SONA grants no credit without the id. End the address with &survey_code={id}")
