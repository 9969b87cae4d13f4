// How the PDF looks. book/builder/typeset.py writes the calls of these functions.
// The fonts come with Typst.

#let blue = rgb("#14598f")
#let grey = luma(95)
#let rule = 0.4pt + luma(185)

#let page-of(name) = context counter(page).at(label(name)).first()

#let running-head = context {
  let chapters = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
  if chapters.len() > 0 and chapters.last().location().page() < here().page() {
    align(right, text(9pt, grey, chapters.last().body))
  }
}

#let paper(body) = {
  // The text fits US Letter too.
  set page(paper: "a4", margin: (x: 25mm, y: 27mm))
  set text(font: "Libertinus Serif", size: 11pt, lang: "en", hyphenate: false)
  set par(leading: 0.6em, spacing: 1em)
  set list(indent: 0.6em)
  set enum(indent: 0.6em)
  show raw: set text(font: "DejaVu Sans Mono", ligatures: false)
  body
}

// A chapter that is printed alone has its contents in place of a cover.
#let book(edition, is-whole, body) = {
  set document(title: "CUDA Workbook: " + edition)
  show: paper
  show heading: set block(above: 1.5em, below: 0.8em)
  show heading.where(level: 1): it => pagebreak(weak: true) + block(below: 1em, text(21pt, blue, it.body))
  show heading.where(level: 2): set text(14.5pt)
  show heading.where(level: 3): set text(12pt)
  show outline.entry.where(level: 1): set block(above: 1.1em)
  show outline.entry.where(level: 1): set text(weight: "bold")

  let cover = align(center, text(36pt, blue)[*CUDA Workbook*] + parbreak() + text(15pt, edition))
  if is-whole { page(align(horizon, cover)) }
  set page(numbering: "1", header: running-head)
  if is-whole { outline(depth: 2, indent: 1.2em) } else { cover + outline(title: none, depth: 3, indent: 1.2em) }
  body
}

// A listing stays on one page if it can fit on one. A longer one is cut only at its empty lines.
// Type shrinks to keep lines whole, except in the grader's messages, which are sentences.
#let listing(code, language) = layout(room => {
  let lines = code.split("\n")
  let longest = calc.max(1, ..lines.map(line => line.clusters().len()))
  let size = if language == "text" and longest > 100 { 8.5pt } else {
    calc.max(6pt, calc.min(8.5pt, (room.width - 16pt) / (0.605 * longest)))
  }
  let piece(part) = block(breakable: false, spacing: 1.75 * size, {
    show raw: set text(size)
    set par(leading: 0.5 * size)
    raw(part, lang: if language == "cpp" { language }, block: true)
  })
  let is-long = lines.len() > 56
  block(width: 100%, inset: 7pt, radius: 2pt, fill: luma(245), breakable: is-long, {
    if is-long { code.split("\n\n").map(piece).join() } else { piece(code) }
  })
})

#let lead-in(body) = block(sticky: true, width: 100%, body)
#let caption(body) = block(sticky: true, below: 4pt, width: 100%, align(right, text(8.5pt, grey, body)))

#let picture(file, description, caption) = block(breakable: false, width: 100%, inset: (y: 4pt), align(center, {
  image(file, alt: description, width: if file.starts-with("book/results/") { 92% } else { 68% })
  block(width: 88%, above: 6pt, text(9pt, grey, caption))
}))

#let data(sides, head, ..cells) = {
  let is-long = cells.pos().len() > 14 * head.len()
  set text(if head.len() > 7 { 7.5pt } else { 9.5pt })
  set table.cell(breakable: false)
  block(breakable: is-long, table(
    columns: head.len(), align: sides, stroke: (y: rule, x: none), inset: (x: 4pt, y: 3.5pt),
    table.header(..head.map(strong)), ..cells))
}

#let barred(colour, body, ..options) = block(
  stroke: (left: 2pt + colour), inset: (left: 10pt, y: 3pt), width: 100%, ..options, body)
#let prediction(body) = barred(rgb("#e0a030"), body, breakable: false)
#let contract(body) = barred(blue, body, breakable: false)
#let recorded(body) = block(text(10.5pt, body))
#let formula(body) = block(width: 100%, inset: (y: 3pt), align(center, text(12pt, body)))

#let outside-link(address, body) = link(address, text(blue, body))
#let term(name, body) = link(label(name), underline(stroke: (paint: grey, dash: "dotted"), offset: 2pt, body))
#let aside(body) = text(0.85em, grey)[~(#body)]
#let cross-reference(name, section, body) = link(label(name),
  text(blue, body) + aside[#if section != "" [§#section, ]p.~#page-of(name)])
// To a section that is not in this file.
#let outside-reference(section, body) = body + aside[§#section]

#let mark(name) = [#metadata(none)#label(name)]
#let see-note(name, title) = text(9.5pt, blue,
  link(label(name))[#title: page #page-of(name)] + mark(name + "-from") + h(2em, weak: true))
#let pointers(body) = block(above: 0.8em, below: 1em, body)
#let note(name, section, title, body) = block(above: 1.3em, {
  block(sticky: true, below: 0.6em)[*#section.* #cross-reference(name + "-from", "", title)#mark(name)]
  text(10pt, body)
})

#let index(body) = columns(2, text(9.5pt, body))
#let letter(body) = block(sticky: true, above: 1.3em, below: 0.7em, text(11pt, blue, strong(body)))
// Each place is a mark's name, and whether the term is explained there. A page is listed once.
#let entry(term, ..places) = context {
  let page-at(place) = counter(page).at(label(place.first())).first()
  let pages = places.pos().sorted(key: place => int(not place.last())).dedup(key: page-at).sorted(key: page-at)
  let numbers = pages.map(place => link(label(place.first()),
    text(weight: if place.last() { "bold" } else { "regular" }, str(page-at(place)))))
  block(spacing: 0.6em, par(hanging-indent: 1.5em, (term, ..numbers).join(", ")))
}
