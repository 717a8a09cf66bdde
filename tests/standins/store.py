"""The git repositories behind a stand-in. They share one object store, as the forks of a project do."""

import os
import subprocess
from pathlib import Path


class Store:
    def __init__(self, root):
        self.root = Path(root)
        (self.root / "objects").mkdir(parents=True)

    def path(self, repository):
        path = self.root / f"{repository}.git"
        if not path.exists():
            (path / "refs").mkdir(parents=True)
            (path / "objects").symlink_to(self.root / "objects")
            (path / "HEAD").write_text("ref: refs/heads/main\n")
            (path / "config").write_text("[core]\nbare = true\n[http]\nreceivepack = true\n[receive]\nautogc = false\n")
        return path

    def git(self, repository, *arguments, stdin=b""):
        done = subprocess.run(["git", "-C", self.path(repository), *arguments], input=stdin, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def tip(self, repository, branch):
        ref = self.path(repository) / "refs/heads" / branch
        return ref.read_text().strip() if ref.exists() else None

    def point(self, repository, ref, commit):
        """Set a ref, or delete it for None."""
        file = self.path(repository) / ref
        if commit is None:
            return file.unlink()
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.root / "ref"
        draft.write_text(commit + "\n")
        return draft.replace(file)

    def commit(self, repository, parent, files, *, author, when, message):
        """A commit on no branch. A file's content is text, bytes, or None to delete it."""
        stream = f"commit refs/scratch\nmark :1\ncommitter {author} <{author}@example.invalid> ".encode()
        stream += b"%d +0000\ndata %d\n%s\n" % (when.timestamp(), len(message.encode()), message.encode())
        stream += f"from {parent}\n".encode() if parent else b""
        for name, content in files.items():
            if content is None:
                stream += f"D {name}\n".encode()
            else:
                data = content if isinstance(content, bytes) else content.encode()
                stream += b"M 100644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data)
        commit = self.git(repository, "fast-import", "--quiet", "--force", stdin=stream + b"\nget-mark :1\n")
        self.point(repository, "refs/scratch", None)
        return commit.decode().strip()

    def serve(self, request, repository, action, *, partial=False):
        """Answer one request of git's HTTP protocol, through git's own server."""
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": f"/{repository}.git/{action}",
            "REQUEST_METHOD": request.method,
            "QUERY_STRING": "".join(f"{key}={value}" for key, value in request.query.items()),
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("Content-Encoding", ""),
            "GIT_CONFIG_COUNT": "2" if partial else "0",
            "GIT_CONFIG_KEY_0": "uploadpack.allowFilter",
            "GIT_CONFIG_VALUE_0": "true",
            "GIT_CONFIG_KEY_1": "uploadpack.allowAnySHA1InWant",
            "GIT_CONFIG_VALUE_1": "true",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
        }
        output = subprocess.run(["git", "http-backend"], input=request.body, env=variables, capture_output=True).stdout
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return int(headers.pop("Status", "200").split()[0]), body, headers
