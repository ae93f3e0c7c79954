- id: formality-check
  name: Japanese politeness is consistent
  description: Reports sentences that depart from a file's style. Needs `formality` on the PATH.
  entry: formality check
  # pre-commit's own environments come with a pip that cannot install fairseq.
  language: system
  files: (?i)\.(md|markdown|mdx|txt)$
