"""Small jobs for real workers. `python -m support.chores ADDRESS FOLDER` runs a set on a Ray cluster."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from anygame_sdk.errors import ClipError
from anygame_sdk.outputs import scratch_in
from anygame_server.cluster.batch_job import BatchJob
from anygame_server.runner.work import RequiredModel

held = []  # in a worker, the model of each job that it has run


def job(number, results, work, *arguments, model=None):
    @contextmanager
    def receiving():
        with scratch_in(results) as folder:
            yield folder
            (folder / "result").replace(results / str(number))

    return BatchJob(number, f"Chore {number}", model, partial(work, *arguments), receiving)


def whereabouts(model, meeting, folder, reporter):
    """It waits until two workers have come to the folder `meeting`, so that neither takes every job."""
    held.append(model)
    Path(meeting, str(os.getpid())).touch()
    while len(os.listdir(meeting)) < 2:
        reporter.progress("waiting", 0.0)
        time.sleep(0.02)
    facts = {"pid": os.getpid(), "gpu": os.environ.get("CUDA_VISIBLE_DEVICES"), "held": held}
    (folder / "result").write_text(json.dumps(facts))
    return []


def scripted(record, script, folder, reporter):
    """Each attempt does the next word of `script`, and adds a dot to the file `record`."""
    with open(record, "a") as file:
        word = script.split()[file.tell()]
        file.write(".")
    print("what a library might print")
    (folder / "result").write_text("half")
    if word == "die":
        os._exit(9)
    if word == "hang":
        subprocess.run([sys.executable, "-c", "import time; time.sleep(600)"])
    if word != "work":
        raise {"refuse": ClipError("The clip is bad."), "crash": ZeroDivisionError("oops")}[word]
    (folder / "result").write_text("whole")
    return ["The same note."]


def echo(path, folder, reporter):
    (folder / "result").write_bytes(path.read_bytes())
    return [f"Read {path}, whose copy is {'elsewhere' if 'anygame-' in str(path) else 'the original'}."]


def main(address, folder):
    from anygame_server.cluster.pool import run_jobs
    from anygame_server.cluster.report import BatchReport
    from support import chores

    for name in ("results", "meeting", "weights"):
        (folder / name).mkdir()
    results, meeting = folder / "results", str(folder / "meeting")
    os.chdir(folder)  # so that only this process has the folder "weights"
    jobs = [
        *(
            job(n, results, chores.whereabouts, "a", meeting, model=RequiredModel("a", ()))
            for n in range(1, 7)
        ),
        job(7, results, chores.whereabouts, "b", meeting, model=RequiredModel("b", ("weights",))),
        job(8, results, chores.echo, folder / "input"),
    ]
    batch_report = BatchReport("Chore", (said := []).append)
    run_jobs(jobs, batch_report, lambda stage, share: None, address, None)
    print(*said, *batch_report.complaints(), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
