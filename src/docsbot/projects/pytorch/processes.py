from docsbot.projects.processes import last_line, python_process

__all__ = ["last_line", "python_process"]
