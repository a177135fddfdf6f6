//! The clients of clouds, and the tools that provision them.

use super::roles::writes_downloads;
use super::{Program, is_among, tool};
use crate::call::{Effect, Text};

pub const ROWS: &[Program] = &[
    // The `remote` verbs at the top save a download to a file that is named without an option.
    tool(
        "aws",
        "--profile= --region= --output= --query= --endpoint-url= --color= --no-cli-pager --no-paginate
        --debug --no-sign-request --no-verify-ssl --cli-read-timeout= --cli-connect-timeout=
        --dry-run|--dryrun~;
        reads: help */help$ */*/help$ configure/list configure/list-profiles configure/get;
        installs: s3api/get-object s3api/get-object-torrent mediastore-data/get-object */get-job-output
            */get-export */get-sdk */get-media* */get-clip */get-thing-shadow */get-snapshot-block
            */get-package-version-asset appconfig/get-configuration */get-latest-configuration
            */get-hosted-configuration-version */get-introspection-schema */get-code-binding-source
            cloudfront/get-function */get-connection-function */get-map-* geo-maps/* */get-image-frame
            */get-image-set-metadata */get-lineage-event codeguruprofiler/get-profile
            */get-raw-message-content omics/get-read-set omics/get-reference */get-position-estimate
            */get-resource-position tnb/get-sol-* */get-work-unit-results */describe-input-device-thumbnail
            gamelift/get-game-session-log;
        fetches: s3/cp/s3:*/-$ s3/ls s3/presign */describe-* */list-* */get-* */head-* */batch-get-*
            */search-* */lookup-* */filter-log-events */validate-template */simulate-* */wait logs/tail
            dynamodb/scan dynamodb/query;
        sends: s3/* configure/* */create-* */delete-* */update-* */put-* */modify-* */terminate-* */start-*
            */stop-* */reboot-* */run-* */attach-* */detach-* */add-* */remove-* */set-* */register-*
            */deregister-* */enable-* */disable-* */authorize-* */revoke-* */associate-* */disassociate-*
            */tag-* */untag-* */restore-* */reset-* */purge-* */send-* */publish* */import-* */copy-*
            */cancel-* */execute-* */change-* */batch-write-* */batch-delete-* */deploy */invoke
            */release-* */rotate-* */upload-*;
        remote: *",
    )
    .unguarded()
    .also(writes_downloads)
    .examples(&[
        "aws s3 sync s3://a b => network, alters, changes b, may write b",
        "aws --profile a s3 ls => network",
        "aws ec2 describe-instances --filters a => network",
        "aws s3 rm s3://a/b => network, alters",
        "aws s3api get-object --bucket a --key b c => network, changes .",
    ]),
    tool(
        "gcloud az doctl hcloud",
        "--help --project= --account= --configuration= --format= --verbosity= --subscription= -o|--output=
        --query= -q|--quiet -g|--resource-group= -n|--name= --zone= --region= --filter= --flags-file=!
        --dry-run~!;
        reads: version info help topic config/list config/get config/get-value config/configurations/list
            config/configurations/describe components/list;
        fetches: deploy/*/list deploy/*/describe;
        sends: **/create **/delete **/update **/set **/unset **/add **/remove **/import **/cancel
            **/disable **/enable **/undelete **/start **/stop **/restart **/restore **/resume **/suspend
            **/pause **/upgrade **/reset **/rollback **/deploy **/rename **/apply **/upload **/move **/copy
            **/migrate **/attach **/detach **/revoke **/resize **/replace **/execute **/promote **/failover
            **/login **/logout **/activate **/submit **/patch **/publish **/purge **/destroy **/deallocate
            **/install **/init **/cp **/mv **/rm **/rsync **/scp **/export **/download **/get-credentials
            **/create-* **/delete-* **/update-* **/set-* **/add-* **/remove-* **/simulate-* **/activate-*
            **/configure-* **/upload-* **/download-* **/clone **/pull **/push **/drain **/rebuild **/reboot
            **/shutdown **/poweroff **/poweron **/power-* **/disks/snapshot **/jobs,triggers,workflows/run;
        remote: **/ssh **/call **/invoke **/connect **/get-screenshot **/get-public-key
            **/get-certificate-chain rest;
        fetches: **/list **/describe **/show **/get **/exists **/ls **/cat **/du **/read **/tail **/list-*
            **/describe-* **/show-* **/search-* **/get-iam-policy **/get-health **/get-server-config
            **/get-serial-port-output **/get-ancestors **/get-versions **/get-upgrades **/get-instance-view
            builds/log secrets/versions/access auth/print-* monitor/log-analytics,app-insights/query
            --file|--output-file|--out-file=>;
        remote: *",
    )
    .unguarded()
    .also(writes_downloads)
    .examples(&[
        "gcloud config list => reads",
        "gcloud run services list => network",
        "gcloud compute instances delete list => network, alters",
        "az account show => network",
    ]),
    tool(
        "gsutil",
        "-m -q;
        fetches: ls cat du stat version acl,iam,cors,lifecycle,versioning,label/get;
        sends: cp mv rm rsync mb rb */set */ch;
        remote: *",
    )
    .unguarded()
    .also(writes_downloads)
    .examples(&["gsutil ls -l gs://a => network", "gsutil -m rm gs://a => network, alters"]),
    tool("bq", "; fetches: ls show head version; sends: rm mk cp load update insert truncate; remote: *")
        .unguarded()
        .examples(&["bq ls => network"]),
    tool(
        "rclone",
        "; reads: version listremotes;
        fetches: ls lsd lsl lsf lsjson size cat about tree -R|--recursive --max-depth= --json;
        sends: copy copyto sync move moveto delete deletefile purge mkdir rmdir -n|--dry-run~!; remote: *",
    )
    .also(writes_downloads)
    .examples(&["rclone lsd a: => network"]),
    tool(
        "s3cmd",
        "-r|--recursive -H|--human-readable-sizes;
        fetches: ls la du info; sends: put get sync cp mv del rm mb rb set* -n|--dry-run~!; remote: *",
    )
    .also(writes_downloads)
    .examples(&["s3cmd ls => network", "s3cmd del s3://a/b => network, alters"]),
    tool(
        "vault consul nomad",
        "--help --format= --namespace= --address= --json;
        fetches: version status list members kv/get,list secrets,auth,policy,audit/list policy/read
            token/lookup job,node,alloc/status alloc/logs catalog/services,nodes --field= --mount=
            --detailed --recurse;
        sends: write delete run stop */put */patch */delete */destroy */enable */disable */write */create
            */revoke */run */stop;
        remote: *",
    )
    .with_one_dash()
    .examples(&["vault kv list a => network", "vault kv delete a => network, alters"]),
    tool(
        "terraform tofu terragrunt",
        "--help --chdir=@ --no-color --json --v;
        reads: $ version workspace/show providers$;
        fetches: show output graph state/list state/show state/pull workspace/list providers/schema --raw
            --state= --id=;
        formats tf tfvars hcl: fmt --check~ --recursive --diff --list?;
        installs .terraform .terraform.lock.hcl: init get providers/lock;
        sends: apply destroy import taint untaint refresh force-unlock login logout state/* workspace/*
            run-all/apply run-all/destroy;
        remote: plan --out|--generate-config-out=>;
        converses: console;
        helps: validate test",
    )
    .with_one_dash()
    .examples(&[
        "terraform version => reads",
        "terraform -chdir=a state list => network",
        "terraform fmt -check => reads",
        "terraform destroy -auto-approve => network, alters",
        "terraform plan -out=a => network, unknown, writes a",
    ]),
    tool(
        "pulumi",
        "--help -s|--stack= -C|--cwd=@ -j|--json;
        fetches: version whoami stack$ stack/ls stack/output stack/history config$ config/get plugin/ls;
        sends: up update destroy refresh import cancel stack/* config/* state/*; remote: *",
    )
    .examples(&["pulumi stack ls => network", "pulumi up => network, alters"]),
    tool(
        "vercel netlify wrangler fly flyctl heroku railway firebase supabase serverless sls cdk sam",
        "-a|--app= --json --prod|--production*^;
        fetches: version whoami status ls list logs inspect releases$ apps$ ps$ *:list *:info
            apps,projects,project,env,domains,secrets,secret/list,ls
            deployments,machine,volumes,functions,migration,d1/list,ls -n|--num= --tail --no-tail;
        sends: deploy publish up destroy delete remove rm rollback promote restart scale */create */delete
            */destroy */add */rm */set */unset */put */push */reset */deploy *:create *:delete *:destroy
            *:set *:unset *:reset *:scale *:restart;
        remote: $ *",
    )
    .also(|run, args| {
        // Vercel deploys the folder that it is in, or that a word which is not one of its verbs names.
        let is_folder = |word: &&Text| is_among(". status releases apps ps", word);
        if run.program() == "vercel" && (args.all.is_empty() || args.operands.first().is_some_and(is_folder))
        {
            run.effect(Effect::Change(None));
        }
    })
    .examples(&["fly status -a a => network", "vercel deploy => network, alters", "vercel => alters"]),
    tool("ansible-playbook", "; sends: * -C|--check|--syntax-check|--list-tasks|--list-hosts~!")
        .examples(&["ansible-playbook a.yml => network, alters"]),
];
