"""What people do on many journeys."""

from playwright.sync_api import expect

PASSWORD = "a long enough phrase"

# Works from the page's own text, not from the offsets that are under test.
_ENDS = """([first, last]) => {
  const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) if (walker.currentNode.parentElement.matches("p")) nodes.push(walker.currentNode);
  const box = (words) => {
    const node = nodes.find((each) => each.data.includes(words));
    const range = new Range();
    range.setStart(node, node.data.indexOf(words));
    range.setEnd(node, node.data.indexOf(words) + words.length);
    return range.getBoundingClientRect();
  };
  const [from, to] = [box(first), box(last)];
  return [from.right - 1, from.top + from.height / 2, to.left + 1, to.top + to.height / 2];
}"""


def click(page, name, role="button"):
    """Click what leads to another page, and wait until that page's scripts are ready."""
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def create_account(page, name, email):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Create account")
    expect(page.get_by_role("heading", name="Your projects")).to_be_visible()


def create_project(page, name):
    page.goto("/")
    page.get_by_label("Name").fill(name)
    click(page, "Create project")
    return page.url


def upload(page, project, files):
    page.goto(f"{project}add/")
    encoded = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    page.set_input_files(
        "input[type=file]", [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in encoded.items()]
    )
    click(page, "Upload")
    expect(page.get_by_role("link", name="Go to the texts")).to_be_visible()


def open_text(page, project, title):
    page.goto(project)
    click(page, title, "link")
    page.evaluate("document.fonts.ready")
    return page.url


def ends_of(page, first, last=None):
    return page.evaluate(_ENDS, [first, last or first])


def select(page, first, last=None):
    """Drag the mouse from the start of `first` to the end of `last`."""
    x, y, end_x, end_y = ends_of(page, first, last)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(end_x, end_y, steps=3)
    page.mouse.up()
    expect(page.locator("#selection-tools")).to_be_visible()


def painted(page, name):
    """The words under one kind of highlight."""
    return page.evaluate("name => [...(CSS.highlights.get(name) ?? [])].map(String)", name)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).first.click()
    return started.value.path().read_bytes()
