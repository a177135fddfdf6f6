//! Containers and clusters.

use super::roles::writes_downloads;
use super::{Args, Program, Run, raw, tool};

pub const ROWS: &[Program] = &[
    raw("docker podman nerdctl", |run, args| match args.all.split_first() {
        Some((verb, words)) if verb.as_str() == "compose" => COMPOSE.follow(run, words),
        Some((only, [])) if only.as_str() == "-v" => {}
        _ => DOCKER.follow(run, args.all),
    })
    .examples(&[
        "docker ps -a => reads",
        "docker --context a image ls => reads",
        "docker compose -f a.yml config => reads",
        "docker compose down -v => alters",
        "docker system prune => alters",
        "docker run --rm a => unknown",
        "docker compose exec db psql -c 'drop table a' => unknown, alters",
        "docker exec -it a sh => unknown, waits",
    ]),
    raw("docker-compose podman-compose", |run, args| COMPOSE.follow(run, args.all))
        .examples(&["docker-compose ps => reads"]),
    tool(
        "kubectl oc",
        "--help -n|--namespace= --context= --cluster= --user= --as= --request-timeout= -v|--v=
        --kubeconfig=! -o|--output=;
        reads: kustomize config/view config/current-context config/get-* completion options --minify --raw
            --no-headers;
        fetches: get describe logs top explain version api-resources api-versions cluster-info$ events diff
            wait auth/can-i auth/whoami rollout/status rollout/history -l|--selector= -A|--all-namespaces
            -c|--container= -f --filename= --follow -w|--watch -p|--previous --tail= --since= --since-time=
            --timestamps --prefix --all-containers? --sort-by= --field-selector= --show-labels
            -L|--label-columns= --no-headers --client? --containers --recursive --raw= --list --for=
            --timeout= --types= --revision= --namespaced? --verbs= --api-group= --api-version=
            --ignore-not-found --show-kind --template= --max-log-requests= --short;
        sends: apply create delete edit patch replace scale autoscale rollout label annotate set expose run
            cp drain cordon uncordon taint certificate config --dry-run?~!;
        remote: *",
    )
    .also(|run, args| {
        // For every other verb it is a format.
        if args.operands.first().is_some_and(|verb| verb.as_str() == "kustomize") {
            args.values(&["-o"]).for_each(|path| run.write_tree(path));
        }
        attaches(run, args)
    })
    .examples(&[
        "kubectl kustomize a -o b => writes b",
        "kubectl -n a get pods -o wide => network",
        "kubectl config current-context => reads",
        "kubectl delete pod a => network, alters",
        "kubectl delete pod a --dry-run=none => network, alters, unknown",
    ]),
    tool(
        "helm",
        "--help -n|--namespace= --kube-context= --debug --kubeconfig=! -o|--output=;
        reads: version env repo/list plugin/list dependency/list dep/list lint --short -f|--values= --set=
            --strict;
        fetches: list ls status history hist get show inspect search template -A|--all-namespaces -a|--all
            -q|--short --filter= --deployed --failed --pending --max= --revision= --version= --versions -l
            --devel -f|--values= --set= --set-string= -s|--show-only= --include-crds --repo=
            --output-dir=>/ --post-renderer=!;
        installs Chart.lock charts/: dependency/* dep/* pull fetch package create;
        sends: install upgrade uninstall delete del un rollback push repo/* plugin/* registry/*
            --dry-run?~!;
        remote: *",
    )
    .examples(&["helm list -A => network", "helm upgrade a b => network, alters"]),
    tool(
        "kustomize",
        "--help -o|--output=>/; reads: version; fetches: build --load-restrictor=;
        edits kustomization.yaml: edit create",
    )
    .examples(&["kustomize build a => network", "kustomize build --enable-exec a => network, unknown"]),
    tool(
        "eksctl flux argocd istioctl",
        "--help -n|--namespace= -A|--all-namespaces --context= --cluster= --name= -r|--region= --profile=
        -o|--output=;
        fetches: version get check logs events tree analyze proxy-status proxy-config
            app,cluster,proj,repo/list,get app/history,diff,manifests,resources,logs;
        sends: create delete upgrade update scale drain bootstrap install uninstall suspend resume reconcile
            */create */delete */sync */rollback */set */add */rm;
        remote: *",
    )
    .examples(&["flux get all -A => network", "argocd app sync a => network, alters"]),
    tool("kubectx kubens", "-c|--current -u|--unset*^; reads: $; alters: *")
        .examples(&["kubectx => reads", "kubectx a => alters"]),
    tool(
        "kind minikube k3d colima",
        "-p|--profile= -n|--name= -o|--output=;
        reads: version status get list ip profile/list addons,cluster,node,image/list;
        alters: create delete */create */delete",
    )
    .examples(&["kind get clusters => reads", "minikube delete => alters"]),
];

/// Starting and stopping a container is part of running a test, so those verbs are only unknown.
const DOCKER: Program = tool(
    "",
    "--help -c|--context= -H|--host= -l|--log-level= -D|--debug --tls --tlsverify --config=!;
    reads: ps images inspect logs version info top port history diff stats events system/df system/info
        system/events context/show buildx/version,du container/top,port,stats,diff image/history
        stack/services
        container,image,volume,network,context,buildx,builder,plugin/ls,list,inspect,logs,ps
        node,service,stack,secret,config,pod,machine/ls,list,inspect,logs,ps
        --bootstrap!;
    fetches: search manifest/inspect buildx/imagetools/inspect;
    unknown: run exec container/run container/exec;
    sends: pull push login logout image/pull image/push;
    alters: rm rmi tag commit import load rename update */rm */remove */prune */create */tag */use */load
        stack/* service/* swarm/*;
    unknown: save export image/save -o|--output=>;
    edits: cp container/cp;
    helps: build start stop restart kill",
)
.unguarded()
.also(attaches);

const COMPOSE: Program = tool(
    "",
    "--help -f|--file= -p|--project-name= --profile= --env-file= --project-directory= --ansi= --progress=;
    reads: ps ls logs top images port version events config -o|--output=> --lock-image-digests*;
    sends: pull push;
    alters: down rm;
    edits: cp;
    helps: up build start stop restart",
)
.unguarded()
.also(|run, args| {
    // Here a terminal is the default.
    if args.operands.first().is_some_and(|verb| matches!(verb.as_str(), "run" | "exec"))
        && ends_in_shell(args)
    {
        run.obey_input();
    }
    attaches(run, args);
});

fn ends_in_shell(args: &Args) -> bool {
    args.operands.len() < 3 || args.all.last().is_some_and(|last| super::interpreters::is_interpreter(last))
}

/// Follows a copy out of a running container, and a command in one. With `-i`, what is typed goes to it.
fn attaches(run: &mut Run, args: &Args) {
    if !args.operands.iter().any(|verb| matches!(verb.as_str(), "run" | "exec")) {
        writes_downloads(run, args);
    }
    let keeps_input = |word: &crate::call::Text| match word.strip_prefix('-') {
        Some("-interactive" | "-stdin") => true,
        Some(flags) => flags.contains('i') && flags.chars().all(|flag| "itdq".contains(flag)),
        None => word.as_str() == "attach",
    };
    let starts = args
        .operands
        .iter()
        .any(|verb| matches!(verb.as_str(), "run" | "exec" | "attach" | "start" | "debug"));
    // The command starts at the first word after the container that names a known program.
    let after_verb = args.all.iter().skip_while(|word| word.as_str() != "exec").skip(2);
    let command =
        after_verb.skip_while(|word| super::index::find(word).is_none()).cloned().collect::<Vec<_>>();
    if starts && !command.is_empty() {
        run.start_remotely(&command);
    }
    if starts && args.all.iter().any(keeps_input) {
        run.obey_input();
    }
}
