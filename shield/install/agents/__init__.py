"""The gate in agent runtimes' settings: installing it, checking it and removing it."""

from shield.install.agents.doctor import agent_checks
from shield.install.agents.installer import RUNTIMES, install_agent, uninstall_agent

__all__ = ["RUNTIMES", "agent_checks", "install_agent", "uninstall_agent"]
