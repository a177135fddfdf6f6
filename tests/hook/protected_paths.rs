//! `read_only` and write paths against bulk edits: what is stopped, and what everyday work must not be.

use std::fs;

use crate::mode_cases::{DOCS, READ_ONLY, checkout, each};
use crate::support::{has, symlink};

#[test]
fn a_write_that_the_disk_shows_to_be_protected_is_denied() {
    let world = checkout("build", READ_ONLY);
    symlink("../vendor/lib", world.project.join("docs/lib")).unwrap();
    symlink("../src/api.gen.ts", world.project.join("docs/link.txt")).unwrap();
    symlink("../README.md", world.project.join("vendor/readme")).unwrap();
    world.write("../tmp/new/api.gen.ts", "");
    world.write("p.diff", "--- a/vendor/lib/v.c\n+++ b/vendor/lib/v.c\n");
    each(
        &world,
        "deny",
        r#"
        rm -r ./src/
        rm -rf s*
        rm -rf */
        rm src/???.gen.*
        rm src/[a-b]*
        rm **/*.c
        rm {src,docs}/*.ts
        rm -rf ../app/src
        rm vendor/readme
        cd src && rm *.ts
        cd docs; rm ../src/*.ts
        cd missing; rm -rf vendor
        false && cd docs; rm -rf src
        ! cd missing && rm -rf src
        chmod -R a-w .
        truncate -s0 src/*
        touch -r src/*
        perl -i -pe s/a/b/ src/*.ts
        ruby -pi -e 1 */*/*.c
        tee docs/*.txt
        echo x > docs/lib/v.c
        rm docs/*/v.c
        echo x >>! src/api.gen.ts
        echo x &>! vendor/a
        { echo x; } >! vendor/a
        echo x >!vendor/a
        touch docs/new.gen.ts
        cp "$TMPDIR"/new/* src
        cp -r "$TMPDIR"/new/. src
        rsync -a "$TMPDIR"/new/ src
        cp -t vendor README.md
        install -D README.md vendor/x/y
        mv src/* docs
        git mv src lib
        git rm src/api.gen.ts
        git checkout -- vendor/lib/v.c
        gzip src/*
        gunzip src/api.gen.ts.gz
        zip -rm a.zip src
        tar cf a.tar --remove-files src
        ln src/api.gen.ts hard
        ln -s vendor v && rm v/lib/v.c
        ln -s ../src docs/s; cd docs/s && rm *.ts
        git apply p.diff
        patch -p1 -i p.diff
        patch -p1 <<E⏎--- a/src/api.gen.ts⏎+++ b/src/api.gen.ts⏎E
        python3 -c "open('src/api.gen.ts', 'w').write('')"
        python3 -c "import shutil; shutil.rmtree('src')"
        node -e "require('fs').writeFileSync('vendor/a', '')"
        uv run sed -i s/a/b/ src/*.ts
        curl -o vendor/a example.org
        RM -rf src
        echo docs src | xargs rm -r
        d=docs; echo src | read d; rm -r $d
        "#,
    );
    has(world.bash("rm -rf src").text(), &["writes src/api.gen.ts", "read-only"]);
}

#[test]
fn a_write_that_may_reach_a_protected_path_is_asked_about() {
    let world = checkout("build", READ_ONLY);
    symlink(&world.project, world.project.join("../tmp/link")).unwrap();
    world.write("p.diff", "--- a/docs/a.md\n+++ b/docs/a.md\n");
    each(
        &world,
        "ask",
        r#"
        find . -type f -exec sed -i s/a/b/ {} +
        find src -iname '*.TS' -delete
        find . -name '*.md' -o -delete
        find . \( -name '*.md' -o -type f \) -delete
        find . -path '*lib*' -delete
        find . -not -name '*.gen.ts' -not -path './vendor/*' -exec rm -rf {} +
        find . -name '*.c' -exec cp {} {}.bak \;
        find . -name '*.c' -print0 | xargs -0 rm
        find . -name '*.c' | while read -r f; do rm "$f"; done
        find -L docs -delete
        find "$TMPDIR" -exec chmod -R go-r {} +
        cd -P "$TMPDIR"/link && cd .. && rm app/vendor/a
        rm "$TMPDIR"/*/../app/vendor/a
        f=src; test -f x && f=-; rm -r $f
        find . -name '*.c' -exec touch -r {} +
        find "$TMPDIR"/* -type f -exec cp {} {}.bak \;
        fd -e c -x rm
        grep -rl old . | xargs sed -i s/a/b/
        rg -l old -t ts | xargs perl -pi -e s/a/b/
        git ls-files | grep '\.c' | xargs rm
        git ls-files '*.c' | xargs rm
        git diff --name-only | xargs prettier --write
        ls | xargs rm -r
        cat list | xargs rm
        find src -type f | parallel rm
        for f in */*/*.c; do cp "$f" "$f.bak"; done
        rm -rf "$DIR"
        rm "src/$name"
        d=src; test -f x && d=docs; rm -rf $d
        git checkout .
        git checkout main
        git checkout origin/main
        git switch main
        git restore '*.ts'
        git stash
        git stash pop
        git pull
        git rebase main
        git cherry-pick abc
        cd docs && git reset --hard
        git diff > p.diff && git apply p.diff
        git diff | patch -R -p1
        unzip -o v.zip
        tar xf v.tar -C src
        7z x v.7z
        aws s3 sync s3://a .
        docker cp a:/b/. src
        rclone copy a:b src
        fastmod a b src
        rsync -a --delete docs/ src/
        prettier --write .
        npx eslint --fix src
        npm run format
        cp --frobnicate README.md docs
        TAR_OPTIONS=-P tar xf a -C docs
        shopt -s dotglob; rm docs/*
        ed -s < script
        for f (src/*.ts) rm $f
        "#,
    );
    has(world.bash("find . -name '*.c' -delete").text(), &["may write vendor/lib/v.c"]);
}

#[test]
fn everyday_work_that_the_disk_shows_to_be_clear_passes() {
    let world = checkout("build", READ_ONLY);
    world.write("lib/c.ts", "");
    world.write("p.diff", "diff --git a/src/b.ts b/src/b.ts\n--- a/src/b.ts\n+++ b/src/b.ts\n");
    each(
        &world,
        "pass",
        r#"
        sed -i s/a/b/ lib/*.ts src/*.nim
        sed -i.bak s/a/b/ src/b*
        rm -rf build dist node_modules */node_modules
        rm -f *.o src/*.o **/*.o
        find src -name '*.tmp' -delete
        find . -name '*.orig' -o -name '*.rej' | xargs rm -f
        find . \( -name '*.pyc' -o -name __pycache__ \) -exec rm -rf {} +
        find . -maxdepth 1 -name '*.c' -delete
        find . -name '*.c' -not -path './vendor/*' -exec sed -i s/a/b/ {} +
        find . -path ./vendor -prune -o -name '*.c' -print | xargs sed -i s/a/b/
        find src -name '*.ts' ! -name '*.gen.ts' -delete
        grep -rl old docs lib | xargs sed -i s/a/b/
        grep -rl old . --include='*.md' | xargs sed -i s/a/b/
        grep -rl old src --exclude='*.gen.ts' | xargs sed -i s/a/b/
        grep -l old docs/*.md | xargs sed -i s/a/b/
        rg -l old -g '!vendor' -g '!*.gen.ts' | xargs sed -i s/a/b/
        git grep -l old -- docs | xargs sed -i s/a/b/
        git ls-files '*.md' | xargs sed -i s/a/b/
        git ls-files | grep '\.md$' | xargs rm
        for f in docs/*.md; do mv "$f" "${f%.md}.txt"; done
        for f in $(ls docs/*.md); do echo >> $f; done
        for d in docs lib; do cd $d; touch x; cd ..; done
        cd docs; rm -rf vendor
        cd missing && rm -rf vendor
        cd missing || exit 1; rm -rf vendor
        cp -r src "$TMPDIR"/copy && rm -rf "$TMPDIR"/copy
        cp vendor/lib/v.c docs/* lib/
        cp -r docs/. src
        cp lib/*.ts src
        mv src/b.ts src/c.ts
        mkdir -p src/new && touch src/new/a.ts
        make > "build-$(date +%F).log"
        t=$(mktemp); sort notes.txt > "$t"; mv "$t" notes.txt
        tar czf a.tgz src vendor; tar xf a.tgz -C "$TMPDIR"/there
        aws s3 cp s3://a/b.txt .; aws s3 sync vendor s3://a; gsutil cp gs://a/b docs; docker cp src a:/b
        perl -0pi -e 's/f = open(p, "w")/f = 1/' docs/a.md
        git apply p.diff
        patch -p1 < p.diff
        git checkout -b topic; git switch -c other; git fetch; git push -u origin HEAD
        git checkout docs/a.md; git restore lib; git checkout main -- docs
        git reset HEAD~; git restore --staged .; git rm --cached src/api.gen.ts; git stash list
        git -c user.name=a commit --amend --no-edit --no-verify
        git clean -fd docs
        git clone host:a.git deps/a
        cargo fmt --check; cargo fmt; cargo build; black .; gofmt -w .
        prettier --write docs README.md 'lib/**/*.{ts,js}'
        npm install --legacy-peer-deps; npm test; npm run build
        python3 - <<E⏎p = "src/b.ts"⏎open(p, "w").write("")⏎E
        "#,
    );
}

#[test]
fn a_package_manager_is_asked_about_only_for_its_own_files() {
    let world = checkout("build", "read_only = [\"*.lock\", \"vendor/**\"]");
    each(&world, "ask", "cargo update\n yarn add a\n go mod vendor\n uv lock");
    each(&world, "pass", "npm install\n go mod tidy\n cargo build");
}

#[test]
fn a_disk_that_is_too_large_to_search_is_asked_about() {
    let world = checkout("build", READ_ONLY);
    (0..300).for_each(|number| drop(world.write(format!("big/{number}/a"), "")));
    let searches = |count: usize| "rm -rf big; ".repeat(count);
    world.expect("pass", &[&searches(3)]);
    world.expect("ask", &[&searches(200)]);
}

#[test]
fn write_paths_hold_for_every_file_that_a_command_makes() {
    let world = checkout("docs", DOCS);
    fs::create_dir(world.project.join("old.md")).unwrap();
    symlink("../notes.txt", world.project.join("docs/n.txt")).unwrap();
    each(
        &world,
        "deny",
        r#"
        sed -i.bak s/a/b/ README.md
        mv -b docs/a.md README.md
        cp --backup=numbered docs/a.md README.md
        cp --suffix=.x docs/a.md README.md
        xz README.md
        zstd README.md
        gunzip -N docs/a.gz
        patch README.md p.diff
        split -l1 notes.txt x.md
        zip README.md notes.txt
        rm -r old.md
        mv docs x.md
        mkdir -p new/../docs/x
        rmdir -p ../app/docs/x
        ln notes.txt docs/hard
        tee docs/*.txt
        sed -i s/a/b/ *
        sort notes.txt -o -
        cd missing; echo x > a.txt
        cd docs/missing; echo x > a.txt
        echo x >! notes.txt
        "#,
    );
    each(
        &world,
        "pass",
        r#"
        sed -i s/a/b/ docs/*.md R*.md
        cp -b notes.txt docs/a.md
        gzip docs/a.md
        gzip -c notes.txt > docs/n.gz
        cd docs; echo x > a.txt
        mkdir -p docs/new && cd docs/new⏎echo x > a.txt
        find docs -name '*.tmp' -delete
        rm -r docs
        "#,
    );
}
