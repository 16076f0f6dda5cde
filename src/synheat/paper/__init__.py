"""The paper's figures and claims, worked out again from its data through the public API."""

from synheat.paper.reproduction import Reproduction, reproduce

__all__ = ["Reproduction", "reproduce"]
