"""Writes a page for Doxygen: headings and code as its commands, and the rest as finished HTML."""

import html
import re
from urllib.parse import quote

from manuscript import Text
from tree import EMPTY, HEADINGS, Node, caption_of, language_of, numbered_title

SECTIONS = {"h1": "section", "h2": "section", "h3": "subsection", "h4": "subsubsection"}
# The names that the style sheets know.
CLASSES = {
    "table": "markdownTable",
    "th": "markdownTableHeadNone",
    "td": "markdownTableBodyNone",
    "blockquote": "doxtable",
}
# Stands for the address of a header's page, until Doxygen has chosen that.
HEADER_LINK = "header:"
START, END = "\\htmlonly[block]\n", "\n\\endhtmlonly\n"


def for_command(text: str) -> str:
    return re.sub(r'[\\@#%"<>&$]|::|-{2,3}', r"\\\g<0>", text)


def for_html(text: str) -> str:
    """Nothing is left that could start a command or a comment, and so end the HTML early."""
    return html.escape(text).translate({ord(c): f"&#{ord(c)};" for c in "\\@*`"})


def element(tag: str, attributes: dict[str, str], content: str = "") -> str:
    start = " ".join([tag, *(f'{name}="{for_html(value)}"' for name, value in attributes.items())])
    return f"<{start}>" if tag in EMPTY else f"<{start}>{content}</{tag}>"


def address(link: dict[str, str]) -> str:
    if "page" in link:
        is_top = link["anchor"] == link["page"]
        return f"{link['page']}.html" + ("" if is_top else f"#{link['anchor']}")
    if "header" in link:
        return HEADER_LINK + link["header"]
    return quote(link["file"]) if "file" in link else link["href"]


def image(node: Node) -> str:
    file = quote(node.attributes["file"])
    markup = element("img", {"class": "figure", "src": file, "alt": node.attributes.get("alt", "")})
    is_plot = file.startswith("book/results/")
    if is_plot:
        markup = element("a", {"class": "plot", "href": file}, markup)
    return markup + element("span", {"class": "caption"}, for_html(caption_of(node)))


def render(node: Node) -> str:
    if node.tag == "text":
        return for_html(node.content)
    if node.tag == "mark":  # the index of the web pages leads to whole sections
        return ""
    if node.tag in HEADINGS:
        command, title = SECTIONS.get(node.tag, "paragraph"), for_command(numbered_title(node))
        return f"{END}\\{command} {node.attributes['id']} {title}\n{START}"
    if node.tag == "pre" and language_of(node) == "cpp":
        return f"{END}\\code{{.cpp}}\n{node.text()}\\endcode\n{START}"
    if node.tag == "pre":
        return element("pre", {"class": "fragment"}, for_html(node.text()))
    if node.tag == "img":
        return image(node)
    content = "".join(map(render, node.children))
    if node.tag in ("thead", "tbody"):  # the style sheet expects all the rows together
        return content
    attributes = dict(node.attributes)
    if node.tag == "a":
        attributes = {"class": attributes.get("class", "link"), "href": address(attributes)}
    elif node.tag in CLASSES:
        attributes["class"] = CLASSES[node.tag]
    return element(node.tag, attributes, content)


def doxygen_page(text: Text) -> str:
    name, title = text.page.name, for_command(text.title)
    page = f"\\mainpage {title}\n\n" if name == "index" else f"# {title} {{#{name}}}\n\n"
    if sum(node.tag == "h2" for node in text.body.children) > 3:
        page += "\\tableofcontents\n\n"
    page += (START + "".join(map(render, text.body.children)) + END).replace(START + END, "")
    return page + "\n" + "".join(f"- \\subpage {child.name}\n" for child in text.page.children)
