set -eo pipefail
: "${DOCSBOT_SOURCE:?set this Actions variable to an address such as git+https://HOST/OWNER/docsbot@COMMIT}"
# In a checkout, Python and uv would take modules and settings from the project.
pushd "$(mktemp -d)" > /dev/null
python -m pip install --quiet --disable-pip-version-check uv==0.14.0
uv pip install --quiet --python "$(command -v python)" --no-deps "$DOCSBOT_SOURCE"
# The package carries its lock file, so the dependencies are those that it was tested with.
locked=$(python -I -c 'import docsbot; print(docsbot.__path__[0])')/locked
uv export --quiet --frozen --no-dev --no-emit-project --project "$locked" |
  uv pip install --quiet --python "$(command -v python)" --require-hashes --requirements -
popd > /dev/null
