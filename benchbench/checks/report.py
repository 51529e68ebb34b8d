"""The results of the checks, and their text format."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

Verdict = Literal["passed", "failed", "reported", "skipped"]
CheckOutcome = tuple[Verdict, str]


@dataclass(frozen=True)
class CheckResult:
    """One check's result. `reported` marks an allowed weakness, such as a declared assumption."""

    method: str
    check: str
    verdict: Verdict
    explanation: str

    def __str__(self) -> str:
        verdict = self.verdict.upper() if self.verdict == "failed" else self.verdict
        lines = [
            line
            for paragraph in self.explanation.splitlines()
            for line in textwrap.wrap(paragraph, 74, break_long_words=False, break_on_hyphens=False)
        ]
        return f"  {verdict:<10}{self.check:<14}" + ("\n" + " " * 26).join(lines)


@dataclass(frozen=True)
class CheckReport:
    """A result for each method and check. It is true if no check failed."""

    results: tuple[CheckResult, ...]

    @property
    def failures(self) -> list[CheckResult]:
        return [result for result in self.results if result.verdict == "failed"]

    def __bool__(self) -> bool:
        return not self.failures

    def __getitem__(self, check: str) -> CheckResult:
        """Return a check's result; with several methods, that of the first one that failed it."""
        for result in [*self.failures, *self.results]:
            if result.check == check:
                return result
        raise KeyError(check)

    def assert_passed(self) -> None:
        """Raise `AssertionError`, with the explanations, if a check failed."""
        __tracebackhide__ = True
        if self.failures:
            raise AssertionError(f"\n{self}")

    def __str__(self) -> str:
        return "\n".join(iter_report_lines(self.results))

    __repr__ = __str__


def iter_report_lines(results: Iterable[CheckResult]) -> Iterator[str]:
    failed_checks = []
    for method, method_results in groupby(results, lambda result: result.method):
        yield method
        for result in method_results:
            yield str(result)
            if result.verdict == "failed" and result.check not in failed_checks:
                failed_checks.append(result.check)
        yield ""
    yield f"Failed: {', '.join(failed_checks)}." if failed_checks else "No check failed."
