# Turns each push to main into the body of a Slack message, with a line for each commit.
filters:
  - exact: {type: com.github.push, data.ref: refs/heads/main}
pipeline:
  - - array_foreach
    - $.data.commits
    - [truncate, "@.id", 7]
    - [replace_with_regex, "@.message", '(?s)\n.*', ""]
    # Slack reads < and & as markup.
    - [replace_string, "@.message", "&", "&amp;"]
    - [replace_string, "@.message", "<", "&lt;"]
    - [replace_string, "@.message", ">", "&gt;"]
  - [render_array, $.data.lines, $.data.commits, "• `<@.id>` <@.message>"]
  - [join, $.data.log, "\n", $.data.lines]
template:
  text: "<$.data.pusher.name> pushed to <$.data.repository.full_name>:\n<$.data.log>"
