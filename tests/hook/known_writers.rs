//! What `debug` and `ask` make of the programs in the table, by kind of mistake.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::mode_cases::{checkout, each};
use crate::support::has;

#[test]
fn a_folder_that_may_not_be_entered_leaves_the_write_in_the_project() {
    let world = checkout("debug", "");
    each(
        &world,
        "deny",
        r#"
        cd "$TMPDIR"/missing⏎git init
        cd "$TMPDIR"/missing || true; rm -rf src
        cd "$TMPDIR"/missing || echo no; rm -rf src
        cd "$TMPDIR"/missing || return; rm -rf src
        cd "$TMPDIR"/missing || (exit 1); rm -rf src
        cd "$TMPDIR"/missing && make; rm -rf src
        cd "$TMPDIR"/missing && make || rm -rf src
        cd "$TMPDIR"/there/file; rm -rf src
        pushd "$TMPDIR"/missing; echo x > a
        set -e; cd "$TMPDIR"/missing; rm -rf src
        (cd "$TMPDIR"/there); rm -rf src
        make && cd "$TMPDIR"/there; rm -rf src
        if make; then cd "$TMPDIR"/there; fi; rm -rf src
        rm -rf "$TMPDIR"/there; cd "$TMPDIR"/there; rm -rf src
        mkdir "$TMPDIR"/there && cd "$TMPDIR"/there; rm -rf src
        mkdir "$TMPDIR"/a/b; cd "$TMPDIR"/a/b; rm -rf src
        mkdir -p "$TMPDIR"/there/file/a; cd "$TMPDIR"/there/file/a; rm -rf src
        make && mkdir -p "$TMPDIR"/a; cd "$TMPDIR"/a; rm -rf src
        git clone . "$TMPDIR"/a && cd "$TMPDIR"/a⏎git stash
        cd "$(mktemp -d "$TMPDIR"/missing/XXX)" && rm -rf src
        cd "$TMPDIR"/there < missing; rm -rf src
        cd "$TMPDIR"/there; cd -; rm -rf src
        cd "$TMPDIR"/there; while make; do cd ..; done; rm -rf app
        f() { cd "$TMPDIR"/missing || return; }; f; rm -rf src
        for d in a; do cd "$TMPDIR"/missing || break; done; rm -rf src
        d=src; make && d=$TMPDIR/a; rm -rf "$d"
        d=$TMPDIR/a; trap 'rm -rf "$d"' EXIT; d=src
        "#,
    );
    each(
        &world,
        "pass",
        r#"
        cd "$TMPDIR"/there; rm -rf src
        cd "$TMPDIR"/missing && rm -rf src
        cd "$TMPDIR"/missing || exit 1; rm -rf src
        cd "$TMPDIR"/missing || { echo no; exit 1; }⏎git init
        mkdir -p "$TMPDIR"/a; cd "$TMPDIR"/a; echo x > f
        mkdir -p "$TMPDIR"/a/b && cd "$TMPDIR"/a⏎git init⏎git -c user.name=a commit -m x
        rm -rf "$TMPDIR"/there && mkdir "$TMPDIR"/there && cd "$TMPDIR"/there⏎echo x > f
        d=$(mktemp -d) && cd "$d"⏎echo x > f
        d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; echo x > "$d"/f
        make; cd "$TMPDIR"/there; echo x > f
        f() { cd "$TMPDIR"/missing || return; echo x > f; }; f
        cp -r . "$TMPDIR"/copy && cd "$TMPDIR"/copy && sed -i s/a/b/ src/*.ts && npm install
        ln -s "$PWD"/vendor "$TMPDIR"/there/v && echo x > "$TMPDIR"/there/a
        git clone . "$TMPDIR"/a && git -C "$TMPDIR"/a checkout HEAD~
        "#,
    );
    has(
        world.bash("cd \"$TMPDIR\"/missing; rm -rf src").text(),
        &["writes src if", "missing is not there", "&&"],
    );
}

#[test]
fn debug_stops_a_known_writer_however_it_is_spelled() {
    let world = checkout("debug", "");
    world.write("../tmp/tree/.git", format!("gitdir: {}/.git/worktrees/tree\n", world.project.display()));
    each(
        &world,
        "deny",
        r#"
        cargo -q fmt
        cargo --color always fix --allow-dirty
        cargo clippy --all-targets --fix
        go -C . mod tidy
        npm --prefix . uninstall a
        npm --unheard-of x install
        npm version patch
        pnpm --filter a remove b
        pnpm lint --fix
        yarn
        yarn workspace a add b
        bun --cwd . add a
        uv -q add a
        poetry -C . update
        pip -q install a
        python3 -Im pip uninstall a
        python3 -B -m ruff check --fix
        npx --yes @biomejs/biome@1 check --write
        poetry run black .
        bundle exec rubocop -A
        ./tools/lint --fix
        make fmt
        git --no-pager -c a.b=c stash
        git fetch origin main:main
        perl -0777 -pi -e s/a/b/ notes.txt
        perl -wnli.bak -e print notes.txt
        perl -e 1 -pi notes.txt
        ruby -pi -e 1 notes.txt
        vim -es -c wq notes.txt
        xz -t -d notes.txt.xz
        bzip2 -t -z notes.txt
        jobs -x rm notes.txt
        zip -qm "$TMPDIR"/a.zip notes.txt
        rsync --remove-source-files notes.txt "$TMPDIR"/
        ln notes.txt "$TMPDIR"/hard
        ln -s "$PWD" "$TMPDIR"/l; mv "$TMPDIR"/l "$TMPDIR"/m; rm "$TMPDIR"/m/notes.txt
        p=$PWD; cd "$TMPDIR" && tar xf a.tar -C "$p"
        p=$PWD; cd "$TMPDIR"/there && git --work-tree="$p" checkout .
        p=$PWD; cd "$TMPDIR"/there && export GIT_WORK_TREE="$p" && git reset --hard
        p=$PWD; cd "$TMPDIR"/there && cargo add a --manifest-path "$p"/Cargo.toml
        p=$PWD; cd "$TMPDIR"/there && git worktree add "$p"/x
        cd "$TMPDIR"/there && npm install -g a
        cd "$TMPDIR"/tree && git branch -D main
        GIT_TRACE=$PWD/log git status
        PKG_CONFIG_LOG=a pkg-config --libs b
        APP_LOG_FILE=notes.txt npm test
        cd "$TMPDIR"/there && dd if=file of=~/a
        scp notes.txt -R
        python3 - <<E⏎from pathlib import Path⏎Path("notes.txt").write_text("")⏎E
        terraform -chdir=infra apply
        kubectl --context a -n b rollout restart deploy/c
        helm -n a uninstall b
        aws --region a ec2 terminate-instances --instance-ids b
        gcloud --project a sql instances delete b
        az group delete -n a
        docker -H a volume rm b
        docker-compose -f a.yml down
        gh -R a/b pr close 1
        curl -sXPUT localhost/pets/1
        curl --json {} localhost/pets
        wget --method=DELETE -O- localhost/pets/1
        mysql -e 'TRUNCATE pets'
        sqlite3 app.db 'delete from pets'
        redis-cli FLUSHALL
        npx prisma migrate reset
        brew install a
        ssh host 'cd /srv && rm -rf a'
        kubectl exec a -- rm -r /data
        python3 manage.py migrate
        rake db:reset
        npm test -- -u
        zig fmt .
        npx rimraf dist
        npx vitest run --update
        php artisan migrate:fresh
        node scripts/lint.js --fix
        perl -e 'unlink "notes.txt"'
        perl -e 'open(F, ">>notes.txt")'
        ruby -e 'File.open("notes.txt", "w") { |f| f.puts 1 }'
        php -r 'file_put_contents("notes.txt", "");'
        arch -x86_64 brew install a
        twine upload dist/*
        vercel apps
        sudo systemctl --now disable a
        "#,
    );
    each(
        &world,
        "pass",
        r#"
        cargo -q test -- --nocapture; cargo clippy; cargo +nightly fmt -- --check
        go test -run Fix ./...; go vet ./...; go mod tidy -diff
        npm --silent test; npm run lint; npm run format:check; pnpm -r test; yarn build; bun test
        npx tsc --noEmit; npx prettier --check .; uv run pytest -x; poetry run ruff check
        ruby -e 'puts File.open("notes.txt").read; File.write("/tmp/a", 1)'; npx jest --watchAll=false
        make -j4 test; RUST_LOG=debug DATABASE_URL=a ./target/debug/app
        perl -ne 'print if /i/' notes.txt; perl -Ilib -Mstrict t/a.t
        python3 -c "import tempfile, os; open(os.path.join(tempfile.mkdtemp(), 'a'), 'w')"
        docker compose up -d; docker compose logs; docker run --rm a; terraform plan
        psql -c 'select f(1) from pets'; kubectl exec a -- ls; git fetch --all --prune
        "#,
    );
}

#[test]
fn ask_lets_by_only_variables_that_are_known_to_be_harmless() {
    let world = checkout("ask", "");
    each(
        &world,
        "deny",
        r#"
        UNHEARD_OF=1 ls
        unheard_of=1 ls
        env UNHEARD_OF=1 ls
        export UNHEARD_OF=1; ls
        a=1; export a; ls
        declare -x a=1; ls
        PIP_LOG=a; pip list
        GIT_CONFIG_GLOBAL=a git log
        PAGER=cat; PAGER=tee; git log
        path=(. $path); ls
        path+=(.); ls
        for path in docs; do ls; done
        READNULLCMD=rm; < notes.txt
        "#,
    );
    each(
        &world,
        "pass",
        r#"
        LANG=C TZ=UTC NO_COLOR=1 git log
        AWS_PROFILE=a AWS_PAGER= aws sts get-caller-identity
        GIT_CONFIG_GLOBAL=/dev/null git status
        FILE_PATH=notes.txt; file=a; cat "$FILE_PATH" $file
        "#,
    );
}

#[test]
fn ask_runs_the_reading_subcommands_of_common_tools() {
    each(
        &checkout("ask", ""),
        "pass",
        r#"
        cargo tree; cargo -V; cargo search a; cargo install --list; rustup show; rustc --print cfg
        npm -g ls; npm outdated; npm audit --json; npm config get registry; npm run; npm explain a
        pnpm why a; pnpm -r ls; pnpm outdated; yarn list --depth=0; yarn info a; yarn --version; bun pm ls
        pip show -f a; pip check; pip list --outdated; uv pip show a; uv python list; poetry show; conda list
        go env GOPATH; go list -m -u all; go mod why a; go version -m a; gem list; composer show; dotnet --info
        brew list; brew info a; apt list --installed; apt show a; dpkg -l; dpkg -S /bin/ls; rpm -qa; pacman -Q
        helm list; helm -n a get values b; helm status a; helm history a; helm repo list; helm template a b
        kubectl get pods -A -o json; kubectl logs -f a -c b; kubectl config get-contexts; kubectl auth can-i get a
        aws iam list-users; aws logs tail a --since 1h; aws configure list; gsutil ls; az vm list -o table
        gcloud config list; gcloud auth list; gcloud compute instances describe a --zone b; gcloud logging read a
        terraform output -json; terraform state list; terraform show; terraform workspace list; terraform fmt -check
        docker compose ps; docker system df; docker volume ls; docker stats --no-stream; docker context ls
        gh run view 1 --log; gh release list; gh auth status; gh search prs a; glab mr list
        systemctl list-units --failed; journalctl -b -p err; ip -4 route show; ss -tlnp; lsof -i; dmesg; ifconfig
        launchctl list; defaults read a; sysctl -a; mount; umask; jobs; alias; timedatectl; openssl version
        xcrun --show-sdk-path; plutil -p a; scutil --dns; pmset -g; brew --prefix a; arch -arm64 uname -m; ldd a
        flux get all; argocd app list; eksctl get cluster; vault status; kustomize build .; conda config --show
        go vet ./...; cargo fmt --check; cargo fmt --all -- --check; php -l a; ruby -c a; protoc --version
        git rm -n a; git mv -n a b; git commit --dry-run; git worktree prune -n; git bundle verify a; git lfs status
        git for-each-ref --format='%(refname)' | xargs git log -1; git stash show -p; git notes; git remote
        psql -l; psql -c '\d pets'; mysql -e 'show databases'; redis-cli get a; sqlite3 notes.txt .schema
        jq . data.json | python3 -c "import json, sys; print(f'{json.load(sys.stdin)[0]:>4}')"
        node -p "JSON.parse(require('fs').readFileSync('data.json', 'utf8')).a[0]"
        "#,
    );
}

#[test]
fn ask_stops_their_other_forms() {
    each(
        &checkout("ask", ""),
        "deny",
        r#"
        npm audit fix
        npm version 2.0.0
        npm pkg set a=b
        npm ls --logs-dir=logs
        npm test --help
        go generate . --help
        yarn create a --help
        service a stop --help
        redis-cli flushall --help
        cargo run a --help
        pnpm audit --fix
        yarn version
        yarn build --help
        cargo xtask --help
        cargo tree --config 'build.rustc="./a"'
        cargo install --path .
        go list -mod=mod
        go env -u A
        go run . --help
        pip list --log a
        uv tree
        helm template a b --output-dir c
        helm repo update
        kubectl get pods --kubeconfig a
        kubectl logs -f --log-file=a b
        kubectl cluster-info dump --output-directory a
        kubectl config use-context a
        kubectl kustomize . -o a
        gcloud source repos clone list
        arch -arm64 rm notes.txt
        xcrun rm notes.txt
        ninja -v
        go vet -fix ./...
        cargo fmt --check -- --emit files
        conda config --set a b
        brew --prefix a --installed install b
        aws s3 cp s3://a/b .
        aws s3api get-object --bucket a --key b c
        aws eks update-kubeconfig --name a
        gcloud container clusters get-credentials a
        gcloud compute ssh list
        az storage blob download -f a
        terraform fmt
        terraform fmt -check=false
        docker compose config -o a
        docker run a --help
        docker run ls
        gh run download 1
        git add -n --no-dry-run .
        git clean -n --no-dry-run -f
        git format-patch -1 --stdout -o a
        git apply --check --apply a
        git stash show --format --output=a
        git log --stat-width --output=a
        unix2mac -iso notes.txt
        ip addr flush dev a
        ip -batch a
        mount -a
        shuf -o - notes.txt
        uniq *
        iconv -o a notes.txt
        psql -c 'select 1; drop table a'
        psql -c 'select 1 into a'
        psql -c '\d \! touch a'
        psql -c 'select setval(1)'
        sqlite3 missing.db .tables
        sqlite3 notes.txt "select writefile('a', 'b')"
        sqlite3 notes.txt '.output a'
        python3 -c "import os; os.system('a')"
        python3 -c "import os as a; a.replace('b', 'c')"
        python3 -c "from os import remove"
        python3 -c "import setup"
        python3 -c "import sys; sys.path.insert(0, 'a')"
        python3 -c "m = 'w'; open('a', m)"
        python3 -c "print(f'{exec(a)}')"
        python3 -c "().__class__"
        python3 -c "print('$a')"
        node -e "require('./a')"
        node -e "child_process.execSync('a')"
        node -e "const a = fs; a.rmSync('b')"
        node -e "[]['constr' + 'uctor']"
        node -e "fs.readFileSync('a', {flag: 'w'})"
        node -r ./a -p 1
        "#,
    );
}

#[test]
fn a_reader_that_would_run_the_checkouts_own_code_is_stopped() {
    for (file, text, command) in [
        ("json/__init__.py", "", "python3 -m json.tool data.json"),
        ("argparse.py", "", "python3 -m json.tool data.json"),
        ("pip/__main__.py", "", "python3 -m pip list"),
        ("docs/re.py", "", "cd docs && python3 -c 'import json'"),
        (".npmrc", "logs-dir=logs", "cd src && npm ls"),
        (".yarnrc.yml", "yarnPath: a.cjs", "yarn --version"),
        (".pnpmfile.cjs", "", "pnpm list"),
        (".cargo/config.toml", "[build]\nrustc-wrapper = \"./a\"", "cargo tree --locked"),
        (".cargo/config.toml", "[alias]\nfmt = \"run\"", "cargo fmt --check"),
        ("docs/config", "[core]\nfsmonitor = ./a", "git -C docs status"),
    ] {
        let world = checkout("ask", "");
        world.write("setup.py", "");
        world.expect("pass", &[command]);
        world.write(file, text);
        world.expect("deny", &[command]);
        world.expect("pass", &["python3 -I -m json.tool data.json"]);
    }
}

#[test]
fn cargo_tree_runs_while_it_has_no_reason_to_write_the_lock_file() {
    let world = checkout("ask", "");
    let package = "[package]\nname = \"a\"\nversion = \"1.0.0\"\n[dependencies]\n";
    let manifest = world.write("Cargo.toml", format!("{package}b = \"0.2\""));
    has(world.bash("cargo tree").text(), &["Cargo.lock", "Add `--locked`"]);
    world.write("Cargo.lock", "name = \"a\"\nversion = \"1.0.0\"\n\nname = \"b\"\nversion = \"0.2.7\"\n");
    world.expect("pass", &["cargo tree", "cd src && cargo metadata"]);
    let later = SystemTime::now() + Duration::from_secs(60);
    fs::File::options().write(true).open(&manifest).unwrap().set_modified(later).unwrap();
    world.expect("deny", &["cargo tree"]);
    world.expect("pass", &["cargo tree --locked"]);
    world.write("Cargo.toml", format!("{package}b = \"0.3\""));
    world.expect("deny", &["cargo tree"]);
}

#[test]
fn a_projects_wrapper_never_weakens_a_row() {
    let world = checkout("debug", "");
    world.project_config(
        "wrappers = [\"rm\", \"git\", \"sed\", \"npm install\", \"uv run\", \"wrap\", \"cat\"]",
    );
    each(
        &world,
        "deny",
        "rm ls\n git commit\n sed -i ls a\n npm install\n uv run rm a\n wrap rm a\n rm $(wrap echo /tmp/a)",
    );
    each(world.mode("ask"), "pass", "cat notes.txt\n git status");
}
