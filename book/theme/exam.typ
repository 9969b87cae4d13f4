// How an exam paper and its key look. book/builder/exam/paper.py writes the calls of these functions.

#import "book.typ": barred, blue, data, formula, grey, listing, paper, prediction, rule

#let sheet(title, version, total, below-title, body) = {
  set document(title: title + ", version " + version)
  show: paper
  set page(footer: context text(9pt, grey)[
    Version #version #h(1fr) Page #counter(page).display("1 of 1", both: true)])
  block(below: 1.5em)[#text(21pt, blue, strong(title)) #h(1fr) Version #version, #total points]
  below-title
  body
}

#let line-for(width) = box(width: width, stroke: (bottom: 0.5pt))

#let exam(version, total, body) = sheet("CUDA exam", version, total, [
  #v(0.8em) Name: #line-for(2fr) #h(1em) Student number: #line-for(1fr)

  A warp has 32 lanes. MB and GB mean 10#super[6] and 10#super[9] bytes. For shared memory, 1 KB is 1,024 bytes.
  Every CUDA call succeeds, unless the question shows why it would not.
], body)

#let key(seed, version, total, body) = sheet("CUDA exam: answers", version, total,
  [Made with `--seed` #raw(str(seed)). Each title gives the question's number in the bank.], body)

#let choices(..options) = enum(numbering: "(a)", spacing: 0.8em, ..options)
#let blank = block(above: 2.4em, width: 100%, align(right)[Answer: #line-for(40mm)])
#let space = block(height: 45mm)

#let question(number, points, body, response, title: "") = block(
  breakable: false, width: 100%, above: 1.4em, stroke: (top: rule), inset: (top: 0.9em), {
    block[*Question #number* #h(0.8em) #text(grey, title) #h(1fr) #text(grey)[#points point#if points != 1 [s]]]
    body
    response
  })

#let answered(number, points, body, response, title, answer, note, explanation) = question(
  number, points, body, title: title, response + barred(blue, {
    block[*#answer* #h(1fr) #text(9pt, grey, note)]
    text(10pt, explanation)
  }))
