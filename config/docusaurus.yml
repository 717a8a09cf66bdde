# Docusaurus: `docs` is the next version, and each release is a snapshot of it.
# `docsbot init` chooses this preset for a project with such files.
recognised_by: ["*versioned_docs/version-*/*"]

docs: ["docs/*", "website/docs/*", "*versioned_docs/*", "*i18n/*/docusaurus-plugin-content-docs/*"]

site: {generator: docusaurus}
versions:
  dirs:
    - docs
    - versioned_docs/version-*
    - website/docs
    - website/versioned_docs/version-*
  policy: forward
