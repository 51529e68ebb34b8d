"""Method recommendations for one study: trials, verdicts, and their text and HTML reports."""
