"""The ways in which users install drip, each tried in an empty folder with nothing of the checkout in reach."""

import shutil
import subprocess
import sys

from project import REPOSITORY


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def first_ten_minutes(prefix, home):
    home.mkdir()
    drip, options = prefix / "bin/drip", {"env": {"HOME": str(home)}}
    run(drip, "init", "shop", cwd=home, **options)
    assert "ERROR=0" in run(drip, "build", cwd=home / "shop", **options)
    assert "equal to its full refresh" in run(drip, "reconcile", cwd=home / "shop", **options)
    libraries = run("ldd", prefix / "lib/drip/libduckdb.so")
    assert ".deps" not in libraries and "not found" not in libraries
    for shell, script in [("bash", "bash-completion/completions/drip"), ("zsh", "zsh/site-functions/_drip")]:
        assert (prefix / "share" / script).read_text() == run(drip, "completion", shell)


def test_make_install(tmp_path):
    run("make", "-C", REPOSITORY, "--assume-old=all", "install", f"DESTDIR={tmp_path}", "PREFIX=/prefix")
    first_ten_minutes(tmp_path / "prefix", tmp_path / "home")


def test_a_wheel_built_from_a_git_url(tmp_path):
    checkout, environment = tmp_path / "checkout", tmp_path / "environment"
    run("git", "clone", "-q", REPOSITORY, checkout)
    run(sys.executable, "-m", "venv", environment)
    pip = environment / "bin/pip"
    run(pip, "wheel", "--wheel-dir", tmp_path / "dist", f"git+file://{checkout}")
    shutil.rmtree(checkout)
    run(pip, "install", "--no-index", *(tmp_path / "dist").glob("dripstone-*.whl"))
    first_ten_minutes(environment, tmp_path / "home")
