from tests.standins.fixtures import forge, gitcode, github  # noqa: F401
