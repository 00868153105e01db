"""Scripts that misbehave, and what the sandbox keeps from them."""

import socket

import pytest
from support.cases import ONE_RELEASE, by_check, checks, verdicts

both_ways = pytest.mark.parametrize("way", [[], ["--fresh"]], ids=["warm", "fresh"])
BRIEF = "symptom: {raises: ZeroDivisionError}, timeout: 0.5"
DAEMON = "import os, time\nif not os.fork():\n    os.setsid()\n    time.sleep(999)"


@pytest.mark.parametrize("sandbox", ["", "off"], ids=["sandboxed", "bare"])
def test_no_script_gives_a_wrong_verdict_or_stays_behind(workspace, sandbox):
    workspace.env["TFREPRO_SANDBOX"] = sandbox
    checks(
        workspace,
        endless_output=(BRIEF, "while True: print('x' * 9999)"),
        ignores_term=(
            BRIEF,
            "import signal as s\ns.signal(s.SIGTERM, s.SIG_IGN)\ns.pause()",
        ),
        invalid_utf8="import os\nos.write(1, b'\\xff\\xfe')\nraise ZeroDivisionError('\\udcff')",
        closes_streams="import os\nos.closerange(0, 4096)\n1 / 0",
        huge_message="raise ZeroDivisionError('\\U0001f600' * 3_000_000)",
        reads_input="input()",
        exits_0="import os\nos._exit(0)",
        exits_3="import os\nos._exit(3)",
        kills_its_group="import os\nos.killpg(0, 6)",
        leaves_a_child=DAEMON,
        many_processes="import os, time\nwhile True:\n    os.fork() or time.sleep(999)",
    )
    done = workspace.tfrepro("run", ONE_RELEASE, status=1)
    assert ("without a sandbox" in done.stderr) == bool(sandbox)
    cells = by_check(workspace.cells("report"))
    assert {name: (cell["verdict"], cell["observed"]["type"]) for name, cell in cells.items()} == {
        **dict.fromkeys(["endless_output", "ignores_term"], ("other", "")),
        **dict.fromkeys(
            ["invalid_utf8", "closes_streams", "huge_message"], ("bug", "ZeroDivisionError")
        ),
        **dict.fromkeys(["exits_0", "leaves_a_child"], ("pass", "")),
        "reads_input": ("other", "EOFError"),
        "exits_3": ("other", "3"),
        "kills_its_group": ("other", "SIGABRT"),
        "many_processes": ("other", "limit"),
    }
    assert sum(map(len, workspace.stored().values())) < 200_000
    assert workspace.leftovers() == []


def test_memory_and_the_scratch_folder_have_limits(workspace):
    checks(
        workspace,
        memory="import gc, time\nkept = [b'x' * 10**8 for _ in range(45)]\ntime.sleep(99)",
        scratch="import os\nbig = open('big', 'w')\nos.posix_fallocate(big.fileno(), 0, 2**31)",
    )
    cells = by_check(workspace.cells("run", ONE_RELEASE, status=1))
    assert cells["memory"]["observed"]["message"] == "used more than 4.0 GB of memory"
    assert "No space left" in cells["scratch"]["observed"]["message"]


def test_the_time_limit_leaves_out_the_import(workspace, index):
    slow = "import time\ntime.sleep(1.5)\n__version__ = '2.17.0'\n"
    index.add("tensorflow-cpu", "2.17.0", {"tensorflow/__init__.py": slow})
    checks(workspace, quick=("symptom: {hang: true}, timeout: 0.8", ""))
    assert verdicts(workspace.cells("run", "--tf=2.17.0")) == {"quick": "pass"}


@both_ways
def test_a_script_reaches_nothing_of_the_users(workspace, way):
    secret = workspace.folder / "secret.txt"
    secret.write_text("secret")
    workspace.env["MY_TOKEN"] = "secret"
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"""
        import os, socket, sys
        def refused(action, *arguments):
            try:
                action(*arguments)
            except OSError:
                return True
        assert not os.path.exists({str(workspace.folder)!r})
        assert "secret" not in str(os.environ) and os.environ["NO_GCE_CHECK"] == "true"
        assert refused(socket.create_connection, {server.getsockname()!r})
        assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
        for folder in (os.path.dirname(tf.__file__), sys.prefix, "/", "/usr/lib", "/etc", "/dev"):
            assert refused(open, folder + "/new", "w"), folder
        assert refused(open, tf.__file__, "a")
        os.chdir("/")
        assert os.statvfs("dev/null").f_flag & os.statvfs("proc/sys").f_flag & os.ST_RDONLY
        assert "CapEff:\\t0000000000000000" in open("proc/self/status").read()
        assert tf.is_forked() == {not way}
        """
        checks(workspace, one=script, two=script)
        assert set(verdicts(workspace.cells("run", ONE_RELEASE, *way)).values()) == {"pass"}


@both_ways
def test_a_script_leaves_nothing_to_a_later_cell(workspace, way):
    script = """
    import os
    assert not hasattr(tf, "mark") and "MARK" not in os.environ
    tf.mark = os.environ["MARK"] = "set"
    for folder in (".", "/tmp", "/dev/shm", os.environ["HOME"]):
        open(os.path.join(folder, "mark"), "x").close()
    print("forked" * tf.is_forked())
    """
    checks(workspace, one=script, two=script, three=script)
    done = workspace.tfrepro("run", ONE_RELEASE, "--jobs=1", "--output", *way)
    assert done.stderr.count("forked") == (0 if way else 3)
