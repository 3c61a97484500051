site_name: cscbench
site_dir: build/site
use_directory_urls: false
hooks: [tools/site_hooks.py]
exclude_docs: __pycache__
not_in_nav: results/
validation: {anchors: warn, omitted_files: warn, unrecognized_links: warn, absolute_links: warn}

theme: {name: readthedocs, highlightjs: false, navigation_depth: 3}
extra_css: [site.css]
markdown_extensions: [toc: {permalink: true}]

nav:
  - index.md
  - Tutorials:
      - tutorials/first-table.md
      - tutorials/your-data.md
      - tutorials/paper.md
  - How to:
      - how-to/choose-a-method.md
      - how-to/decisions.md
      - how-to/uncertain-costs.md
      - how-to/bacteria.md
      - how-to/multilabel.md
      - how-to/cautious.md
      - how-to/deep.md
      - how-to/report.md
      - how-to/models.md
      - how-to/production.md
      - how-to/python.md
      - how-to/plugins.md
      - how-to/long-runs.md
      - how-to/reproduce.md
  - Reference:
      - reference/commands.md
      - reference/methods.md
      - reference/python.md
      - reference/catalog.md
      - reference/costs.md
      - reference/data.md
      - reference/audit.md
      - reference/protocol.md
      - reference/outputs.md
      - reference/auto.md
      - reference/performance.md
      - glossary.md
  - Project:
      - Results: results/README.md
      - CHANGELOG.md
      - development.md
