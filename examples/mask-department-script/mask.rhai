const PERSONAL = ["first_name", "last_name", "email"];

fn init() {
    this.masked = 0;
}

fn apply(event) {
    let managers = event.data.managers;
    let is_text = type_of(managers) == "string";
    if is_text {
        managers = parse_json(managers);
    }
    for manager in managers {
        for field in PERSONAL {
            manager.person[field] = "REDACTED";
        }
        this.masked += 1;
    }
    if is_text {
        event.data.managers = to_json(managers);
    }
}

fn close() {
    print(`masked ${this.masked} managers`);
}
