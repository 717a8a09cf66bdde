"""The GraphQL that docsbot sends. One query gives what would take five REST requests for each pull request."""

STATUS_CONTEXT = "docsbot"

_PULL = """
fragment pull on PullRequest {
  number url state title body isDraft createdAt updatedAt baseRefName headRefName headRefOid maintainerCanModify
  author { __typename login }
  repository { nameWithOwner }
  headRepository { nameWithOwner isInOrganization }
  labels(first: 100) { nodes { name } }
}"""

PULL_REQUEST = (
    """
query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { nameWithOwner pullRequest(number: $number) { ...pull } }
}"""
    + _PULL
)

OPEN_PULLS = (
    """
query($owner: String!, $name: String!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    nameWithOwner
    pullRequests(states: [OPEN], first: $size, after: $after, orderBy: {field: CREATED_AT, direction: ASC}) {
      pageInfo { hasNextPage endCursor }
      nodes { ...pull }
    }
  }
}"""
    + _PULL
)

PAGED_LISTS = ("comments", "reviews", "reviewThreads", "timelineItems")
# PULLS stands for the pull requests to read. `viewer` answers for every kind of token, which `GET /user` does not.
# Triage, which reads the events, has a token that may not read statuses.
CONVERSATIONS = (
    """
query($owner: String!, $name: String!, $context: String!, $events: Boolean!,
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
      id path isResolved isOutdated viewerCanResolve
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
fragment status on PullRequest {
  commits(last: 1) { nodes { commit { oid status { context(name: $context) { state description } } } } }
}
fragment said on Comment { body lastEditedAt authorAssociation author { __typename login } }"""
    + _PULL
)

RESOLVE_THREAD = "mutation($thread: ID!) { resolveReviewThread(input: {threadId: $thread}) { thread { id } } }"
