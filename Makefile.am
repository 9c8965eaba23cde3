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
libcore_la_LIBADD = $(KII_LIBS)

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
libkii_la_LIBADD = libcore.la
libkii_la_LDFLAGS = -version-info 0:0:0

bin_PROGRAMS = kii
kii_SOURCES = $(cli_sources)
kii_LDADD = libcore.la
kii_LDFLAGS = $(JEMALLOC_LIBS)

# A static library has no hidden symbols, so its objects are joined and all but the API's are made local.
install-exec-hook:
	if test -f $(DESTDIR)$(libdir)/libkii.a; then \
	  $(LD) -r --whole-archive $(DESTDIR)$(libdir)/libkii.a -o $(DESTDIR)$(libdir)/kii.o && \
	  $(OBJCOPY) --localize-hidden $(DESTDIR)$(libdir)/kii.o && rm $(DESTDIR)$(libdir)/libkii.a && \
	  $(AR) rcs $(DESTDIR)$(libdir)/libkii.a $(DESTDIR)$(libdir)/kii.o && rm $(DESTDIR)$(libdir)/kii.o; \
	fi

EXTRA_DIST = LICENSE

include tests/tests.am
