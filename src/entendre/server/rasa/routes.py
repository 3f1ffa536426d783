"""Rasa's routes, and its shape of an error."""

from http import HTTPStatus
from typing import Any

import msgspec
from starlette.types import Receive, Scope

from entendre import __version__, limits
from entendre.server.bodies import RefusedError, decode, read_body
from entendre.server.endpoint import Endpoint, authorise, encode
from entendre.server.rasa.replies import BUTTON, RANKED, pressed, to_rasa
from entendre.server.service import Question
from entendre.validation import check_length


class RasaMessage(msgspec.Struct):
    """What Rasa's dialogue engine sends to an outside NLU."""

    text: str
    message_id: Any = None
    token: str | None = None


class _RasaEndpoint(Endpoint):
    def failure(self, status: int, cause: str) -> dict[str, Any]:
        reason = "NotAuthenticated" if status == 401 else HTTPStatus(status).phrase.replace(" ", "")
        return {
            "version": __version__,
            "status": "failure",
            "message": cause,
            "reason": reason,
            "details": {},
            "help": None,
            "code": status,
        }


class Status(_RasaEndpoint):
    """The model in service."""

    path, method = "/status", "GET"

    async def reply(self, scope: Scope, receive: Receive) -> bytes:
        authorise(self.service, scope)
        model = {"model_file": self.service.settings.model.name, "model_id": self.service.live.model.checksum}
        return encode(model | {"num_active_training_jobs": 0})


class RasaParse(_RasaEndpoint):
    """A message in; its intent and entities out."""

    path = "/model/parse"
    _decoder = msgspec.json.Decoder(RasaMessage)

    async def reply(self, scope: Scope, receive: Receive) -> bytes:
        body = await read_body(scope, receive, limits.MESSAGE_BYTES)
        try:
            message = decode(body, self._decoder)
        except RefusedError as error:
            authorise(self.service, scope)
            raise RefusedError(400, str(error)) from None
        authorise(self.service, scope, message.token)
        check_length(message.text)
        if button := BUTTON.fullmatch(message.text.strip()):
            return encode(pressed(message.text, button))
        question, model = Question(text=message.text, nbest=RANKED), self.service.live.model
        if message.message_id is not None:
            question.id = message.message_id
        result = await self.service.answer(question, len(body), model)
        return encode(to_rasa(result, model, keep_intent=self.service.settings.rasa_keep_intent))
