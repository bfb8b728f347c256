"""`agr doctor`: what this machine has, and the fix for what it lacks."""

from __future__ import annotations

import json
import shutil
import textwrap

import click

from anygame_cli._jobs import server_option, terminate_as_interrupt
from anygame_cli._terminal import printable, shell_line
from anygame_sdk.doctor import Finding

_JSON_VERSION = 1
_COLORS = {"ok": "green", "optional": "yellow", "problem": "red"}
_INDENT = " " * 18
_EXAMPLES = """\b
Examples:
  agr doctor
  agr doctor --server 127.0.0.1:7654
  agr doctor --json
"""


@click.command("doctor", epilog=_EXAMPLES)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@server_option
def command(as_json: bool, server: str | None) -> None:
    """Check this machine's setup, and print the fix for each fault.

    The status is 1 if there is a problem, and 0 if only optional parts are missing.
    """
    from anygame_sdk.doctor.running import run_checks, usual_checks

    findings = {}
    with terminate_as_interrupt():
        for name, finding in run_checks(usual_checks(server)):
            findings[name] = finding
            if not as_json:
                _print(name, finding)
    problems = [name for name, finding in findings.items() if finding.status == "problem"]
    if as_json:
        checks = {name.lower(): _as_json(finding) for name, finding in findings.items()}
        click.echo(json.dumps({"version": _JSON_VERSION, "ok": not problems, "checks": checks}, indent=2))
    elif problems:
        click.echo(f"\nTo mend: {', '.join(problems)}. Then run agr doctor again.")
    else:
        demo = " Next: agr demo" if findings["pygame"].status == "ok" else ""
        click.echo(f"\nNo problems.{demo}")
    raise click.exceptions.Exit(int(bool(problems)))


def _as_json(finding: Finding) -> dict[str, object]:
    fix = [shell_line(*words) for words in finding.commands]
    return {"status": finding.status, "detail": finding.detail, "fix": fix}


def _print(name: str, finding: Finding) -> None:
    """Commands are not wrapped, so that each can be copied whole."""
    width = max(shutil.get_terminal_size((110, 24)).columns - len(_INDENT) - 1, 30)
    wrap = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False).wrap
    lines = [part for line in finding.detail.splitlines() for part in wrap(printable(line))]
    lines += [click.style(f"  {shell_line(*words)}", bold=True) for words in finding.commands]
    status = click.style(f"{finding.status:<10}", _COLORS[finding.status])
    click.echo(f"{name:<8}{status}" + f"\n{_INDENT}".join(lines))
