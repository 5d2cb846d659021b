from glove_benchmarks.console_tables import plain_table


def test_the_first_column_is_aligned_left_and_the_others_right():
    assert plain_table(["stage", "jobs"], [["count", "2"], ["模型", "10,000"]]).splitlines() == [
        "stage    jobs",
        "count       2",
        "模型   10,000",
    ]


def test_text_is_never_markup_and_never_cut(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("FORCE_COLOR", "1")
    name = "[bold]a[/bold] :smile: " + "long " * 100 + "name"
    assert plain_table([name, "b"], [[name, "1"]]).splitlines() == [f"{name}  b", f"{name}  1"]
