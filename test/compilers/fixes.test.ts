import { readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { obtainDotnet } from '../launch/obtain-dotnet.mjs';
import { findOnPath, MissingProgram } from '../launch/programs.mjs';
import { type Compiler, execute, fixture, type Program, testFixes } from './cases';

const each = (programs: Program[], write: (program: Program) => string) => programs.map(write).join('\n');

const gcc: Compiler = async (programs, folder) => {
  const undefine = (text: string) =>
    (text.match(/^#define \w+/gm) ?? []).join('\n').replaceAll('define', 'undef');
  writeFileSync(
    join(folder, 'all.cpp'),
    `${fixture('prelude.h')}
    ${each(programs, ({ id, text }) => `namespace ${id} {\n#line 1 "${id}.cpp"\n${text}\n}\n${undefine(text)}`)}
    #line 1 "main.cpp"
    int main() { ${each(programs, ({ id }) => `tryAll("${id}", ${id}::f);`)} }`,
  );
  const built = await execute(
    'g++',
    ['-std=c++20', '-w', '-fsanitize=address', '-DPROFILE', 'all.cpp'],
    folder,
  );
  const ASAN_OPTIONS = 'detect_leaks=0:symbolize=0:detect_stack_use_after_return=1';
  return built.errors ? built : execute('./a.out', [], folder, { ASAN_OPTIONS });
};

/** @param libraries A folder with the compiled crates. Without one, stand-ins take their place. */
const rustc =
  (libraries?: string): Compiler =>
  async (programs, folder) => {
    for (const { id, text } of programs) writeFileSync(join(folder, `${id}.rs`), `use super::*;\n${text}`);
    const modules = each(programs, ({ id }) => `mod ${id};`);
    writeFileSync(
      join(folder, 'all.rs'),
      [libraries ? '' : fixture('stand-ins.rs'), fixture('prelude.rs'), modules].join('\n'),
    );
    const crates = (libraries ? readdirSync(libraries) : []).flatMap((file) => {
      const [, name] = /^lib(ash|glow|wgpu)(?:-\w+)?\.rmeta$/.exec(file) ?? [];
      return name ? [`--extern=${name}=${join(libraries!, file)}`, `-L${libraries}`] : [];
    });
    const options = [
      '--edition=2021',
      '--crate-type=lib',
      '--emit=metadata',
      '--error-format=short',
      '-Awarnings',
    ];
    const { errors } = await execute('rustc', [...options, ...crates, 'all.rs'], folder);
    return { errors, output: each(programs, ({ id }) => `== ${id}`) };
  };

const csc =
  (root: string): Compiler =>
  async (programs, folder) => {
    const only = (parent: string) => join(parent, readdirSync(parent)[0]);
    const references = only(join(only(join(root, 'packs/Microsoft.NETCore.App.Ref')), 'ref'));
    const main = `class Start { static void Main() { ${each(programs, ({ id }) => `TryAll("${id}", ${id}.F);`)} } }`;
    writeFileSync(join(folder, 'all.cs'), fixture('prelude.cs') + main);
    for (const { id, text } of programs)
      writeFileSync(join(folder, `${id}.cs`), text.replace('class Case', `class ${id}`));
    const framework = { name: 'Microsoft.NETCore.App', version: '10.0.0' };
    writeFileSync(join(folder, 'all.runtimeconfig.json'), JSON.stringify({ runtimeOptions: { framework } }));
    const dotnet = (...args: string[]) =>
      execute(join(root, 'dotnet'), args, folder, { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' });
    const built = await dotnet(
      join(only(join(root, 'sdk')), 'Roslyn/bincore/csc.dll'),
      ...['System.Runtime', 'System.Console', 'System.Collections'].map(
        (name) => `-r:${join(references, name)}.dll`,
      ),
      ...['-warn:0', '-out:all.dll', 'all.cs', ...programs.map(({ id }) => `${id}.cs`)],
    );
    return built.errors ? built : dotnet('all.dll');
  };

const tsc: Compiler = async (programs, folder) => {
  const { resolve } = createRequire(import.meta.url);
  const write = (name: string, text: string) => (writeFileSync(join(folder, name), text), name);
  const files = [
    join(dirname(resolve('@webgpu/types/package.json')), 'dist/index.d.ts'),
    write('prelude.ts', `${fixture('prelude.ts')}\nconst tries: (() => Promise<void>)[] = [];`),
    ...programs.map(({ id, text }) =>
      write(`${id}.ts`, `tries.push(() => {\n${text}\nreturn tryAll('${id}', f);\n});`),
    ),
  ];
  const options = ['--strict', '--skipLibCheck', '--target', 'es2022', '--outDir', 'out'];
  const built = await execute(
    process.execPath,
    [resolve('typescript/bin/tsc'), ...options, ...files],
    folder,
  );
  const scripts = JSON.stringify(files.slice(1).map((name) => `out/${name.replace(/ts$/, 'js')}`));
  const main = `globalThis.say = console.log;
    for (const script of ${scripts}) vm.runInThisContext(fs.readFileSync(script, 'utf8'));
    (async () => { for (const next of tries) await next(); })();`;
  return built.errors ? built : execute(process.execPath, ['-e', main], folder);
};

function dotnetRoot() {
  try {
    return obtainDotnet();
  } catch (error) {
    if (!(error instanceof MissingProgram)) throw error;
    console.warn(error.message);
  }
}

const crates = process.env.GPU_ZONES_RUST_CRATES;
const dotnet = dotnetRoot();
const hasRust = findOnPath('rustc') !== undefined;

testFixes(
  'C++, built by g++ and run',
  'cpp',
  process.platform === 'linux' && findOnPath('g++') ? gcc : undefined,
);
testFixes('Rust, checked by rustc against stand-ins', 'rs', hasRust ? rustc() : undefined);
testFixes(
  'Rust, checked by rustc against ash, glow and wgpu',
  'rs',
  hasRust && crates ? rustc(crates) : undefined,
);
testFixes('C#, built by Roslyn and run', 'cs', dotnet ? csc(dotnet) : undefined);
testFixes('TypeScript, built by tsc against the types of WebGPU and run', 'ts', tsc);
