"""One file per client: how to start it, its tools, and its model API's wire format."""

from . import claude, codex, copilot, gemini, hoocode, opencode, pi

ALL = [claude, codex, gemini, copilot, opencode, pi, hoocode]
