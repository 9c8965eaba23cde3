ACLOCAL_AMFLAGS = -I build-aux/m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src
AM_CFLAGS = -std=gnu11 -pthread -fvisibility=hidden -fno-semantic-interposition -Wall -Wextra \
	$(OPENMP_CFLAGS) $(SANITIZER_FLAGS)

pkginclude_HEADERS = $(public_headers)
pkgconfig_DATA = kii.pc

include src/sources.am

# The programs and tests link the library's objects directly, which saves a process the time to load it.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(library_sources) $(kernel_sources)
libcore_la_LIBADD =

# The kernels are compiled once more for each instruction set, and chosen at run time.
if X86_64
noinst_LTLIBRARIES += libavx2.la libavx512.la
avx2_flags = -mavx2 -mbmi -mbmi2 -mpopcnt
libavx2_la_SOURCES = $(kernel_sources)
libavx2_la_CFLAGS = $(AM_CFLAGS) $(avx2_flags) -DKERNEL_SUFFIX=avx2
libavx512_la_SOURCES = $(kernel_sources)
libavx512_la_CFLAGS = $(AM_CFLAGS) $(avx2_flags) -mavx512f -mavx512vpopcntdq -DKERNEL_SUFFIX=avx512
libcore_la_LIBADD += libavx2.la libavx512.la
endif

lib_LTLIBRARIES = libkii.la
libkii_la_SOURCES =
libkii_la_LIBADD = libcore.la $(KII_LIBS)
libkii_la_LDFLAGS = -version-info 0:0:0

bin_PROGRAMS = kii kii-serve
kii_SOURCES = src/cli/main.c $(command_sources)
kii_LDADD = libcore.la $(COMMAND_LIBS)

kii_serve_SOURCES = $(server_sources) $(command_sources)
kii_serve_CPPFLAGS = $(AM_CPPFLAGS) $(SERVER_CFLAGS)
kii_serve_LDADD = libcore.la $(KII_LIBS) $(SERVER_LIBS)
kii_serve_LDFLAGS = $(JEMALLOC_LIBS)

# Files that programs carry inside them, as lists of bytes.
BUILT_SOURCES = openapi.inc page.css.inc page.js.inc
CLEANFILES = $(BUILT_SOURCES) kii.1 completions/kii
embed = od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' > $@
openapi.inc: $(srcdir)/src/server/openapi.json
	$(AM_V_GEN)$(embed)
page.css.inc: $(srcdir)/src/report/page.css
	$(AM_V_GEN)$(embed)
page.js.inc: $(srcdir)/src/report/page.js
	$(AM_V_GEN)$(embed)

man_MANS = kii.1 doc/libkii.3
kii.1: kii$(EXEEXT)
	$(AM_V_GEN)./kii --manual > $@
completionsdir = $(datadir)/bash-completion/completions
completions_DATA = completions/kii
completions/kii: kii$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completions && ./kii --completion > $@
doc_DATA = README.md CHANGELOG.md
manualdir = $(docdir)/doc
manual_DATA = doc/api.md doc/architecture.md doc/command.md doc/language.md doc/learning.md doc/performance.md \
	doc/representations.svg doc/service.md doc/thesis.md doc/tutorials.md
examplesdir = $(docdir)/examples
examples_DATA = examples/backend.py examples/barcodes.kii examples/own_automaton.c

if HAVE_MPI
bin_PROGRAMS += kii-mpi
kii_mpi_SOURCES = $(mpi_sources) $(command_sources)
kii_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
kii_mpi_LDADD = libcore.la $(KII_LIBS) $(MPI_LIBS)
kii_mpi_LDFLAGS = $(JEMALLOC_LIBS)
endif

# A static library has no hidden symbols, so its objects are joined and all but the API's are made local.
install-exec-hook:
	if test -f $(DESTDIR)$(libdir)/libkii.a; then \
	  $(LD) -r --whole-archive $(DESTDIR)$(libdir)/libkii.a -o $(DESTDIR)$(libdir)/kii.o && \
	  $(OBJCOPY) --localize-hidden $(DESTDIR)$(libdir)/kii.o && rm $(DESTDIR)$(libdir)/libkii.a && \
	  $(AR) rcs $(DESTDIR)$(libdir)/libkii.a $(DESTDIR)$(libdir)/kii.o && rm $(DESTDIR)$(libdir)/kii.o; \
	fi

EXTRA_DIST = LICENSE README.md CHANGELOG.md CONTRIBUTING.md doc examples scripts debian src/server/openapi.json \
	src/report/page.css src/report/page.js bench/measure.py bench/plot.py bench/race.py bench/run.py bench/service.py \
	bench/studies.py bench/width.py bench/workloads.py

# Options for the benchmarks go in BENCH, as in: make bench BENCH='--shd PROGRAM --data FOLDER'
EXTRA_PROGRAMS = bench/probe
bench_probe_LDADD = libcore.la $(COMMAND_LIBS)
CLEANFILES += bench/probe
.PHONY: bench
bench: kii bench/probe
	$(PYTHON) -B $(srcdir)/bench/run.py --kii kii $(BENCH)

include tests/tests.am
