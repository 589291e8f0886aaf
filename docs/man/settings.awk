# Turns conf/brevis.conf into the list of settings in brevis.conf(5), so that each is described once.

function escaped(text) {
    gsub(/-/, "\\-", text)
    gsub(/`/, "", text)
    return "\\&" text
}

function end_entry() {
    printf "%s", description
    description = ""
    in_entry = 0
}

/^#?[a-z_]+ =/ {
    sub(/^#/, "")
    print (in_entry && description != "" ? ".TQ" : ".TP")
    print "\\fB" escaped($1) "\\fR" escaped(substr($0, length($1) + 1))
    in_entry = 1
    next
}
in_entry { end_entry() }
/^# / { description = description escaped(substr($0, 3)) "\n" }
/^$/ { description = "" }
/^\[/ { print ".SS " $0; end_entry() }
END { end_entry() }
