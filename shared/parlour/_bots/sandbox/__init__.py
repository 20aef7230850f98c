"""Running a stranger's bot under bubblewrap, with limits that are watched from outside."""

from parlour._bots.sandbox.agent import SandboxedAgent
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox

__all__ = ["Limits", "Sandbox", "SandboxedAgent", "own_core"]
