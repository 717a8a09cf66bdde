"""The part of the GitHub stand-in that tells how a repository is set up."""

from tests.standins.base import route

REPO = "/repos/{repository}"
HOOK_EVENTS = (
    "issue_comment", "pull_request", "pull_request_review", "pull_request_review_comment", "push", "workflow_run",
)  # fmt: skip
_RULES = {
    "signatures": {"type": "required_signatures"},
    "status": {
        "type": "required_status_checks",
        "parameters": {"required_status_checks": [{"context": "docsbot"}]},
    },
    "threads": {"type": "pull_request", "parameters": {"required_review_thread_resolution": True}},
}


class Setup:
    def __init__(self, directory):
        super().__init__(directory)
        self.scopes = None
        """Those of a classic personal token, as its header lists them."""
        self.requests_left = 1000
        self.app_permissions = {"contents": "write", "pull_requests": "write", "statuses": "write"}
        self.uses_rulesets = False
        """Whether `merge_rules` are in a ruleset, and not in a branch protection rule."""
        self.variables = {}
        self.workflow_states = {}
        """By file name, for those that are not active."""
        self.policies = []

    def protection(self):
        if self.uses_rulesets or not self.merge_rules:
            return None
        return {
            "requiresConversationResolution": "threads" in self.merge_rules,
            "requiresSignatures": "signatures" in self.merge_rules,
            "requiredStatusCheckContexts": ["docsbot"] * ("status" in self.merge_rules),
        }

    @route("GET", REPO)
    def get_repository(self, request, repository):
        headers = {"X-RateLimit-Remaining": self.requests_left}
        headers |= {} if self.scopes is None else {"X-OAuth-Scopes": self.scopes}
        permissions = {"push": self.bot_role in ("write", "maintain", "admin")}
        return (
            200,
            {"full_name": repository, "private": repository in self.private, "permissions": permissions},
            headers,
        )

    @route("GET", REPO + "/rules/branches/{branch}")
    def branch_rules(self, request, repository, branch):
        return 200, [rule for name, rule in _RULES.items() if self.uses_rulesets and name in self.merge_rules]

    @route("GET", REPO + "/hooks")
    def list_hooks(self, request, repository):
        self.require_admin()
        return 200, [
            {
                "config": {"url": hook["url"]},
                "active": hook.get("active", True),
                "events": _events(hook),
                "last_response": {"code": hook.get("answer")},
            }
            for hook in self.hooks
        ]

    @route("GET", "/app")
    def get_app(self, request):
        return 200, {"events": _events(self.hooks[0]) if self.hooks else []}

    @route("GET", "/app/hook/config")
    def app_hook(self, request):
        return 200, {"url": self.hooks[0]["url"]}

    @route("GET", "/app/hook/deliveries")
    def app_deliveries(self, request):
        return 200, [{"status_code": hook["answer"]} for hook in self.hooks if "answer" in hook]

    @route("GET", REPO + "/actions/variables")
    def list_variables(self, request, repository):
        self.require_admin()
        variables = [{"name": name, "value": value} for name, value in self.variables.items()]
        return 200, {"total_count": len(variables), "variables": variables}

    @route("GET", REPO + "/actions/organization-variables")
    def list_shared_variables(self, request, repository):
        return 200, {"total_count": 0, "variables": []}

    @route("GET", REPO + "/actions/permissions/workflow")
    def workflow_permissions(self, request, repository):
        self.require_admin()
        return 200, {"can_approve_pull_request_reviews": self.may_open_pulls}

    @route("GET", REPO + "/actions/policies")
    def list_policies(self, request, repository):
        self.require_admin()
        listed = [{"id": number, "enforcement": policy["enforcement"]} for number, policy in enumerate(self.policies)]
        return 200, {"total_count": len(listed), "policies": listed}

    @route("GET", REPO + "/actions/policies/{number}")
    def get_policy(self, request, repository, number):
        return 200, self.policies[int(number)]

    def _workflow_paths(self, repository):
        return self.store.git(repository, "ls-tree", "--name-only", "HEAD", ".github/workflows/").decode().split()

    @route("GET", REPO + "/actions/workflows")
    def list_workflows(self, request, repository):
        workflows = [
            {"id": number, "path": path, "state": self.workflow_states.get(path.rpartition("/")[2], "active")}
            for number, path in enumerate(self._workflow_paths(repository))
        ]
        return 200, {"total_count": len(workflows), "workflows": workflows}

    @route("GET", REPO + "/actions/workflows/{number}/runs")
    def list_workflow_runs(self, request, repository, number):
        path = self._workflow_paths(repository)[int(number)]
        runs = [run for run in reversed(self.runs) if run["path"] == path]
        return 200, {"total_count": len(runs), "workflow_runs": runs}


def _events(hook):
    return [event for event in HOOK_EVENTS if event not in hook.get("lacks", ())]
