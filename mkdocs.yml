# For Zensical, by `make docs`.
site_name: Sorites
site_dir: out/site
use_directory_urls: false # So that it opens from disk, with no server.

theme:
  font: false # Or else each page would call a font service.
  features: [navigation.sections, navigation.footer, content.code.copy]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true, slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: google
            filters: ["!^_", "!^ontology$", "^__(init|getitem|contains)__$"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - index.md
  - Tutorials: [tutorials/querying.md, tutorials/generating.md, tutorials/evaluating.md]
  - Querying: [querying.md, python.md, classes.md, language.md, builtins.md, input.md, owlready2.md, explorer.md]
  - Generating:
      - generating.md
      - Tasks: [tasks.md, tasks/scene.md, tasks/contrast.md, tasks/deduction.md, tasks/cases.md, tasks/entailment.md]
      - wording.md
      - typical-members.md
      - kitchen.md
      - pictures.md
      - photographs.md
      - verification.md
  - Evaluating: [evaluating.md, probing.md, scoring.md, servers.md, public-datasets.md, baselines.md, training.md, exports.md]
  - Pictures: [asking.md, perception.md, detector.md, mm-reasoner.md]
  - Reference: [glossary.md, api.md, formats.md, limits.md, cluster.md]
  - The project: [figures.md, conformance.md, architecture.md, papers.md]
