import msgspec
from support import COUNT, WRONG, grade, grade_class, write
from test_class import CLASS

from grader.model.classroom import ClassReport, Row
from grader.model.result import Person
from grader.report.dashboard import dashboard_page


def test_the_dashboard_sorts_filters_and_links(page, tmp_path):
    grade_class(write(tmp_path / "class", CLASS), tmp_path / "out")
    page.goto((tmp_path / "out/index.html").as_uri())

    def shown():
        return page.locator("#table tbody tr:visible td:nth-child(2)").all_inner_texts()

    assert page.locator("h2").all_inner_texts()[:2] == ["What went wrong most often", "Needs a person"]
    assert page.locator("#attention li").count() == page.locator("#mistakes .people a").count() == 6
    assert "Count.after" not in page.locator("#mistakes pre").first.inner_text()
    page.get_by_role("button", name="Total").press("Enter")
    assert shown()[::6] == ["s02", "s01", "s00"]
    page.get_by_role("button", name="Total").click()
    assert shown()[::6] == ["s00", "s01", "s02"]
    page.select_option("#show", "mistake:stands-still")
    page.fill("#search", "S1")
    assert (shown(), page.inner_text("#shown")) == (["s10", "s13", "s16"], "3 of 18")
    page.locator("#table tbody tr:visible a").first.click()
    assert page.title() == "Counting: s10"


def test_the_dashboard_with_two_thousand_hostile_names_on_a_phone(page, tmp_path):
    result = grade({"count.py": WRONG}, COUNT)
    students = [Person(str(n), f"</script><img src=x> {n}") for n in range(2000)]
    rows = tuple(Row(msgspec.structs.replace(result, student=student), student.id) for student in students)
    (tmp_path / "index.html").write_text(dashboard_page(ClassReport("Counting", "Canvas", rows, (), ())), "utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "index.html").as_uri())
    page.fill("#search", "1999")
    assert (page.inner_text("#shown"), page.locator("img").count()) == ("1 of 2000", 0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
