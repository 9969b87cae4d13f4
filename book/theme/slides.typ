// How the slides look. book/builder/slides/deck.py writes the calls of these functions.

#import "book.typ": blue, grey

#let full-size = 25pt

// Sets the body in the largest type that lets it fit.
#let fitted(body, largest: full-size) = layout(room => {
  let sizes = range(16).map(step => largest * (1 - step / 30))
  let fits(size) = measure(text(size, body), width: room.width).height <= room.height
  text(sizes.find(size => fits(size) or size == sizes.last()), body)
})

#let deck(title, question, body) = {
  set document(title: title)
  set page(width: 960pt, height: 540pt, margin: (x: 44pt, top: 92pt, bottom: 36pt), footer-descent: 15pt)
  set text(font: "Libertinus Serif", size: full-size, lang: "en", hyphenate: false)
  set par(leading: 0.45em, spacing: 0.8em)
  set list(marker: text(blue)[•], spacing: 0.8em, body-indent: 0.5em)
  show raw: set text(font: "DejaVu Sans Mono", ligatures: false)
  show raw.where(block: false): it => if it.text.len() < 24 { box(it) } else { it }
  show "GB/s": box

  page(fill: blue, margin: 70pt, align(horizon, text(white, {
    block(text(22pt)[CUDA Workbook])
    block(above: 24pt, below: 36pt, text(46pt, weight: "bold", title))
    text(28pt, emph(question))
  })))
  set page(footer: context text(12pt, grey)[#title #h(1fr) #counter(page).display()])
  body
}

#let slide(title, topic, section, body) = {
  pagebreak(weak: true)
  place(dy: -76pt, block(width: 100%, text(15pt, grey)[#topic #h(1fr) #if section != "" [Section #section]]))
  place(dy: -54pt, block(width: 100%, height: 34pt, fitted(largest: 32pt, {
    show heading: it => text(blue, weight: "bold", it.body)
    show heading: set text(size: 1em / 1.4)
    heading(title)
  })))
  body
}

// Code keeps its lines whole. Output may be wrapped, since much of it is sentences.
#let listing(code, language) = layout(room => {
  let longest = calc.max(1, ..code.split("\n").map(line => line.clusters().len()))
  let whole = (room.width - 20pt) / (0.605 * longest)
  let size = calc.min(0.78 * text.size, if language == "text" { calc.max(16pt, calc.min(whole, 17pt)) } else { whole })
  show raw: set text(size)
  set par(leading: 0.44 * size)
  let wrapped(line) = {
    let indent = (line.len() - line.trim(at: start).len()) * 0.602 * size
    block(spacing: 0.44 * size, inset: (left: indent),
      text(size, par(hanging-indent: 1.2 * size, raw(if line == "" { " " } else { line.trim() }))))
  }
  block(width: 100%, inset: 10pt, radius: 4pt, fill: luma(244),
    if language == "text" { code.split("\n").map(wrapped).join() } else { raw(code, lang: language, block: true) })
})

#let label-above(body) = block(below: 0.35em, text(0.8em, grey, body))
#let formula(body) = block(width: 100%, inset: (y: 0.6em), align(center, text(1.25em, body)))
#let prediction(body) = pad(top: 1em,
  block(stroke: (left: 5pt + rgb("#e0a030")), inset: (left: 20pt, y: 8pt), text(1.2em, body)))

#let data(sides, head, ..cells) = align(center, text(0.92em, table(
  columns: head.len(), align: sides, stroke: (y: 0.6pt + luma(185), x: none), inset: (x: 0.5em, y: 0.38em),
  fill: (_, row) => if row == 0 { blue.lighten(88%) }, table.header(..head.map(strong)), ..cells)))

#let picture(file, description, caption) = (file: file, description: description, caption: caption)
#let drawn(picture, height) = image(picture.file, alt: picture.description, width: 100%, height: height, fit: "contain")
#let bullets(points) = if points.len() > 0 { list(tight: false, ..points) }

// The ways to arrange a slide. Each takes what is shown, and the points.

#let stacked(exhibits, points) = fitted(largest: if exhibits == () { 29pt } else { full-size }, {
  set list(spacing: 1.2em) if exhibits == ()
  if exhibits == () { v(0.8em) }
  for exhibit in exhibits {
    block(width: 100%, below: 1em, if type(exhibit) == dictionary { drawn(exhibit, 8em) } else { exhibit })
  }
  bullets(points)
})

#let beside(share, shown, points, size) = if points.len() == 0 { shown } else {
  grid(columns: (share, 1fr), rows: 100%, column-gutter: 20pt,
    shown, align(horizon, fitted(bullets(points), largest: size)))
}

#let with-pictures(share, size, pictures, points) = block(height: 100%, grid(
  rows: (1fr, auto), row-gutter: 10pt,
  block(height: 100%, beside(share,
    grid(columns: 100%, rows: pictures.map(_ => 1fr), row-gutter: 10pt, ..pictures.map(it => drawn(it, 100%))),
    points, size)),
  text(15pt, grey, pictures.map(it => it.caption).join(linebreak()))))

#let beside-figure = with-pictures.with(67%, 22pt)
#let beside-plot = with-pictures.with(77%, 20pt)
#let beside-code(exhibits, points) = block(height: 100%, beside(77%, fitted(exhibits.join()), points, 20pt))
