"""Rewriting a request in another dialect, with a list of whatever could not carry over."""

from courseapp.engine.wire.convert.converter import Conversion, convert
from courseapp.engine.wire.convert.losses import Loss

__all__ = ["Conversion", "Loss", "convert"]
