"""Reads the exam bank's exports, from the places where Canvas's and Moodle's importers look."""

import html
import re
import zipfile
from dataclasses import dataclass
from typing import Optional
from xml.etree import ElementTree


@dataclass
class Imported:
    group: str
    kind: str
    points: float
    text: str
    right: Optional[str] = None  # the choice
    choices: int = 0
    limits: Optional[tuple] = None  # of a number


def plain(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).strip()


def from_moodle(file):
    questions, category = [], ""
    for node in ElementTree.parse(file).getroot():
        kind = node.get("type")
        if kind == "category":
            category = re.split(r"(?<!/)/(?!/)", node.findtext("category/text"))[-1]
            continue
        text, points = plain(node.findtext("questiontext/text")), node.findtext("defaultgrade")
        question = Imported(category.replace("//", "/"), kind, float(points), text)
        right = node.find("answer[@fraction='100']")
        if kind == "multichoice":
            assert node.findtext("shuffleanswers").strip() == "1"
            question.right, question.choices = (
                plain(right.findtext("text")),
                len(node.findall("answer")),
            )
        elif kind == "numerical":
            value, margin = float(right.findtext("text")), float(right.findtext("tolerance"))
            question.limits = (round(value - margin, 4), round(value + margin, 4))
        questions.append(question)
    return questions


def from_canvas(file):
    kinds = {"multiple_choice": "multichoice", "numerical": "numerical", "essay": "essay"}
    with zipfile.ZipFile(file) as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        quiz, settings = (
            archive.read(node.get("href")) for node in manifest.iterfind(".//{*}file")
        )
    assert ElementTree.fromstring(settings).findtext("{*}shuffle_answers") == "true"
    questions = []
    for group in ElementTree.fromstring(quiz).iterfind(".//{*}section/{*}section"):
        assert group.findtext(".//{*}selection_number") == "1"
        points = float(group.findtext(".//{*}points_per_item"))
        for item in group.iterfind("{*}item"):
            kind = kinds[item.findtext(".//{*}fieldentry").removesuffix("_question")]
            text = plain(item.findtext("{*}presentation/{*}material/{*}mattext"))
            question = Imported(item.get("title"), kind, points, text)
            if kind == "multichoice":
                labels = {n.get("ident"): n for n in item.iterfind(".//{*}response_label")}
                (scoring,) = item.findall(".//{*}respcondition[{*}setvar]")
                right = labels[scoring.findtext(".//{*}varequal")]
                question.right, question.choices = (
                    plain(right.findtext(".//{*}mattext")),
                    len(labels),
                )
            elif kind == "numerical":
                limits = (item.findtext(f".//{{*}}{tag}") for tag in ("vargte", "varlte"))
                question.limits = tuple(map(float, limits))
            questions.append(question)
    return questions
