# Turns each newly opened GitHub issue into the body of a Slack message. Other events are filtered out.
filters:
  - exact: {type: com.github.issues.opened}
pipeline:
  # Slack reads < and & as markup, so a title could otherwise ping a whole channel.
  - [replace_string, $.data.issue.title, "&", "&amp;"]
  - [replace_string, $.data.issue.title, "<", "&lt;"]
  - [replace_string, $.data.issue.title, ">", "&gt;"]
  - [join, $.data.labels, ", ", "$.data.issue.labels[*].name"]
  - [create, $.data.labels, none]
template:
  text: "<$.data.sender.login> opened <$.data.repository.full_name>#<$.data.issue.number>: <$.data.issue.title>"
  attachments:
    - title: View on GitHub
      title_link: <$.data.issue.html_url>
      footer: "Labels: <$.data.labels>"
