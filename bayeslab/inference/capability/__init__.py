"""Whether a process keeps its measurements within their specification limits."""

from bayeslab.inference.capability.cpk import Cpk
from bayeslab.inference.capability.process import Capability, capability

__all__ = ["Capability", "Cpk", "capability"]
