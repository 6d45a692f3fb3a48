"""The seat token, which is all that a rater's page carries: proof of being shown this seat."""

from uuid import UUID

from django.core import signing

from comparisons.models import Rater, Seat


def seat_token(seat: Seat, rater: Rater) -> str:
    return _signer(rater).sign(seat.pk.hex)


def seat_id(token: str, rater: Rater) -> UUID | None:
    try:
        return UUID(_signer(rater).unsign(token))
    except signing.BadSignature:
        return None


def _signer(rater: Rater) -> signing.Signer:
    return signing.Signer(salt=f"seat:{rater.pk}", sep=".")
