"""The operator's page of accounts and privacy, and the page for one's own password."""

from typing import Final

from aiohttp import web

from parlour import ErrorCode, ParlourError
from parlour._protocol.credentials import new_password
from parlour._protocol.names import account_name
from parlour.messages import Done, accounts
from parlour_web.gateway.auth import uses_https
from parlour_web.gateway.connections import Credentials
from parlour_web.gateway.sessions import issue_link
from parlour_web.gateway.viewers import Viewers
from parlour_web.pages.form_pages import Answer, form_page
from parlour_web.pages.forms import Fields, Forms, required
from parlour_web.pages.qr_code import qr_code

PASSWORD_LENGTHS: Final = range(16, 129)


class AccountPages:
    def __init__(self, viewers: Viewers) -> None:
        self._viewers = viewers

    def routes(self, forms: Forms) -> list[web.RouteDef]:
        return [
            *forms.routes(
                "/accounts", self._accounts, add=self._add, admit=self._admit, privacy=self._privacy
            ),
            *forms.routes("/password", self._password, password=self._change_password),
        ]

    async def _accounts(self, request: web.Request, answer: Answer | None) -> web.Response:
        viewer = await self._viewers.operator(request)
        link = answer.secret if answer and answer.secret.startswith("http") else None
        return form_page(
            request,
            viewer.masthead,
            "accounts.html",
            "Accounts",
            answer,
            listed=await viewer.request(accounts.ListAccounts(), accounts.AccountsListed),
            privacy=(await viewer.request(accounts.GetPrivacy(), accounts.PrivacyFound)).privacy,
            code=link and qr_code(link.encode()),
            is_local=request.url.host in ("localhost", "127.0.0.1", "::1"),
        )

    async def _add(self, request: web.Request, fields: Fields) -> Answer:
        viewer = await self._viewers.operator(request)
        name = account_name(required(fields, "name", "the new member's name"))
        await viewer.request(accounts.AddAccount(name=name, password=new_password()), Done)
        return await self._link(request, name)

    async def _admit(self, request: web.Request, fields: Fields) -> Answer:
        viewer = await self._viewers.operator(request)
        name = required(fields, "account", "an account")
        if "password" not in fields:
            return await self._link(request, name)
        password = new_password()
        await viewer.request(accounts.SetPassword(name=name, password=password), Done)
        return Answer(f"The old password of {name} no longer works. The new one is:", password)

    async def _link(self, request: web.Request, name: str) -> Answer:
        viewer, who = await self._viewers.anyone(request), await self._viewers.credentials(request)
        link = await issue_link(viewer, who.password, name)
        origin = f"{'https' if uses_https(request) else 'http'}://{request.host}"
        text = f"This link signs {name} in. It works once, within a week:"
        return Answer(text, f"{origin}/sign-in#link={link.cookie}")

    async def _privacy(self, request: web.Request, fields: Fields) -> Answer:
        viewer = await self._viewers.operator(request)
        wanted = accounts.Privacy(
            visitors="visitors" in fields, results="results" in fields, guests="guests" in fields
        )
        await viewer.request(accounts.SetPrivacy(privacy=wanted), Done)
        return Answer("Saved.")

    async def _password(self, request: web.Request, answer: Answer | None) -> web.Response:
        if not answer or answer.is_refusal:  # a new password ends the session
            await self._viewers.signed_in(request)
        masthead = await self._viewers.masthead(request)
        return form_page(request, masthead, "password.html", "Password", answer)

    async def _change_password(self, request: web.Request, fields: Fields) -> Answer:
        name, new = (await self._viewers.signed_in(request)).name, fields.get("new_password", "")
        if len(new) not in PASSWORD_LENGTHS:
            raise ParlourError(ErrorCode.MALFORMED, "a password has 16 to 128 characters")
        who = Credentials(name, required(fields, "old_password", "your present password"))
        try:
            async with self._viewers.client(request, who) as client:
                await client.request(accounts.SetPassword(name=name, password=new), Done)
        except ParlourError as error:
            if error.code != ErrorCode.REFUSED:
                raise
            raise ParlourError(error.code, "the present password is wrong") from None
        return Answer(
            "Your password is changed, and your browsers are signed out. "
            "Put the new one in your bot's URL too."
        )
