//! The commands that send requests to the cluster's pods: `curl`, `wget` and `kubectl port-forward`.

mod client;
mod korean;
mod port_forward;

pub(super) use client::stays_in_cluster;

use super::Command;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        words: "curl",
        usage: "[-X METHOD] [-H HEADER] [-d BODY] URL",
        flags: "-s|--silent -S|--show-error -f|--fail --fail-with-body -i|--include -I|--head -X|--request= -H|--header= \
            -d|--data-ascii|--data= --data-binary= --data-raw= --json= -o|--output= -O|--remote-name -w|--write-out= \
            -u|--user= -A|--user-agent= -b|--cookie= --url= -L|--location -k|--insecure -v|--verbose -m|--max-time= \
            --connect-timeout= --no-progress-meter -#|--progress-bar -N|--no-buffer --compressed",
        about: korean::ABOUT_CURL,
        run: client::curl,
    },
    Command {
        words: "wget",
        usage: "-qO- URL",
        flags: "-q|--quiet -O|--output-document= --header= --post-data= --spider -T|--timeout= --no-check-certificate",
        about: korean::ABOUT_WGET,
        run: client::wget,
    },
    Command {
        words: "kubectl port-forward",
        usage: "TYPE/NAME [LOCAL_PORT:]PORT",
        flags: "--address=",
        about: korean::ABOUT_PORT_FORWARD,
        run: port_forward::run,
    },
];
