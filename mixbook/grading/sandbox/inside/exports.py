"""The names that ``from module import *`` gives, for the modules that have stand-ins."""

EXPORTS = {
    "matplotlib.pyplot": """
        Annotation Arrow Artist AutoLocator AxLine Axes BackendFilter Button Circle Colorizer
        ColorizingArtist Colormap Figure FigureBase FigureCanvasBase FigureManagerBase
        FixedFormatter FixedLocator FormatStrFormatter Formatter FuncFormatter GridSpec
        IndexLocator Line2D LinearLocator Locator LogFormatter LogFormatterExponent
        LogFormatterMathtext LogLocator MaxNLocator MouseButton MultipleLocator Normalize
        NullFormatter NullLocator PolarAxes Polygon Rectangle ScalarFormatter Slider Subplot
        SubplotSpec Text TickHelper Widget acorr angle_spectrum annotate arrow autoscale autumn
        axes axhline axhspan axis axline axvline axvspan backend_registry bar bar_label barbs barh
        bone box boxplot broken_barh cbook cla clabel clf clim close cm cohere color_sequences
        colorbar colormaps connect contour contourf cool copper csd cycler delaxes disconnect draw
        draw_all draw_if_interactive ecdf errorbar eventplot figaspect figimage figlegend
        fignum_exists figtext figure fill fill_between fill_betweenx findobj flag gca gcf gci get
        get_backend get_cmap get_current_fig_manager get_figlabels get_fignums get_plot_commands
        get_scale_names getp ginput gray grid grouped_bar hexbin hist hist2d hlines hot hsv imread
        imsave imshow inferno install_repl_displayhook interactive ioff ion isinteractive jet
        legend locator_params loglog magma magnitude_spectrum margins matplotlib matshow
        minorticks_off minorticks_on mlab new_figure_manager nipy_spectral pause pcolor pcolormesh
        phase_spectrum pie pie_label pink plasma plot polar prism psd quiver quiverkey rc rcParams
        rcParamsDefault rcParamsOrig rc_context rcdefaults rgrids savefig sca scatter sci semilogx
        semilogy set_cmap set_loglevel setp show specgram spring spy stackplot stairs stem step
        streamplot style subplot subplot2grid subplot_mosaic subplot_tool subplots subplots_adjust
        summer suptitle switch_backend table text thetagrids tick_params ticklabel_format
        tight_layout title tricontour tricontourf tripcolor triplot twinx twiny
        uninstall_repl_displayhook violinplot viridis vlines waitforbuttonpress winter xcorr xkcd
        xlabel xlim xscale xticks ylabel ylim yscale yticks
    """,
    "IPython.display": """
        Audio Code DisplayHandle DisplayObject FileLink FileLinks GeoJSON HTML IFrame Image JSON
        Javascript Latex Markdown Math Pretty ProgressBar SVG ScribdDocument TextDisplayObject
        Video VimeoVideo YouTubeVideo clear_output display display_html display_javascript
        display_jpeg display_json display_latex display_markdown display_pdf display_png
        display_pretty display_svg publish_display_data update_display
    """,
    "ipywidgets": """
        Accordion AppLayout Audio BoundedFloatText BoundedIntText Box Button CallbackDispatcher
        Checkbox Color ColorPicker ColorsInput Combobox Controller CoreWidget DOMWidget DatePicker
        Datetime DatetimePicker Dropdown FileUpload FloatLogSlider FloatProgress FloatRangeSlider
        FloatSlider FloatText FloatsInput GridBox GridspecLayout HBox HTML HTMLMath Image
        IntProgress IntRangeSlider IntSlider IntText IntsInput Label Layout NaiveDatetimePicker
        NumberFormat Output Password Play RadioButtons Select SelectMultiple SelectionRangeSlider
        SelectionSlider Stack Tab TagsInput Text Textarea TimePicker ToggleButton ToggleButtons
        TwoByTwoLayout TypedTuple VBox Valid ValueWidget Video Widget fixed interact
        interact_manual interactive interactive_output jsdlink jslink load_ipython_extension
        register register_comm_target
    """,
}
# As in matplotlib.pylab, which gives back the built-in names that NumPy's would hide.
PYLAB = """
from matplotlib.pyplot import *
from numpy import *
from numpy.fft import *
from numpy.random import *
from numpy.linalg import *
from builtins import abs, bool, bytes, max, min, pow, round
import datetime, matplotlib as mpl, matplotlib.pyplot as plt, numpy as np, numpy.ma as ma
"""
