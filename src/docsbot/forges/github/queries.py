"""The GraphQL that docsbot sends. One query gives what would take five REST requests for each pull request."""

from docsbot.forges.github.values import STATUS_CONTEXT

_PULL = """
fragment pull on PullRequest {
  number url state title body isDraft createdAt updatedAt maintainerCanModify
  baseRefName baseRefOid headRefName headRefOid mergeCommit { oid }
  author { __typename login }
  repository { nameWithOwner }
  headRepository { nameWithOwner isInOrganization }
  labels(first: 100) { nodes { name } }
}"""

_STATUS = """
fragment status on PullRequest {
  commits(last: 1) { nodes { commit { oid status { context(name: "CONTEXT") { state description } } } } }
}""".replace("CONTEXT", STATUS_CONTEXT)

PULL_REQUEST = (
    """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { nameWithOwner pullRequest(number: $number) { ...pull } }
}"""
    + _PULL
)

PULLS_FROM = (
    """
query($owner: String!, $name: String!, $head: String!, $base: String!) {
  repository(owner: $owner, name: $name) {
    nameWithOwner
    pullRequests(headRefName: $head, baseRefName: $base, first: 100, orderBy: {field: CREATED_AT, direction: ASC}) {
      nodes { ...pull }
    }
  }
}"""
    + _PULL
)

OPEN_PULLS = (
    """
query($owner: String!, $name: String!, $size: Int!, $after: String, $status: Boolean!) {
  repository(owner: $owner, name: $name) {
    nameWithOwner
    pullRequests(states: [OPEN], first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC}) {
      pageInfo { hasNextPage endCursor }
      nodes { ...pull ...status @include(if: $status) }
    }
  }
}"""
    + _PULL
    + _STATUS
)

PAGED_LISTS = ("comments", "reviews", "reviewThreads", "timelineItems")
# PULLS stands for the pull requests to read. `viewer` answers for every kind of token, which `GET /user` does not.
# Triage, which reads the events, has a token that may not read statuses.
CONVERSATIONS = (
    """
query($owner: String!, $name: String!, $events: Boolean!,
      $comments: String, $reviews: String, $reviewThreads: String, $timelineItems: String) {
  viewer { login }
  repository(owner: $owner, name: $name) { nameWithOwner PULLS }
}
fragment conversation on PullRequest {
  ...pull lastEditedAt
  editor { __typename login }
  ...status @skip(if: $events)
  comments(first: 100, after: $comments) {
    pageInfo { hasNextPage endCursor }
    nodes { fullDatabaseId createdAt ...said }
  }
  reviews(first: 100, after: $reviews) {
    pageInfo { hasNextPage endCursor }
    nodes { fullDatabaseId state createdAt: submittedAt commit { oid } ...said }
  }
  reviewThreads(first: 50, after: $reviewThreads) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id path isResolved isOutdated
      comments(first: 100) { totalCount nodes { fullDatabaseId state createdAt publishedAt ...said } }
    }
  }
  timelineItems(first: 100, after: $timelineItems, itemTypes: [
    HEAD_REF_FORCE_PUSHED_EVENT, LABELED_EVENT, READY_FOR_REVIEW_EVENT, REOPENED_EVENT, REVIEW_REQUESTED_EVENT
  ]) @include(if: $events) {
    pageInfo { hasNextPage endCursor }
    nodes {
      __typename
      ... on HeadRefForcePushedEvent { createdAt actor { __typename login } }
      ... on LabeledEvent { createdAt actor { __typename login } label { name } }
      ... on ReadyForReviewEvent { createdAt actor { __typename login } }
      ... on ReopenedEvent { createdAt actor { __typename login } }
      ... on ReviewRequestedEvent { createdAt actor { __typename login } }
    }
  }
}
fragment said on Comment { body lastEditedAt authorAssociation author { __typename login } }"""
    + _PULL
    + _STATUS
)

MERGE_RULES = """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      isMergeQueueEnabled
      baseRef { refUpdateRule { requiresConversationResolution requiresSignatures requiredStatusCheckContexts } }
    }
  }
}"""

RESOLVE_THREAD = "mutation($thread: ID!) { resolveReviewThread(input: {threadId: $thread}) { thread { id } } }"
